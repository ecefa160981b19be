#include "tools/heap/paths.h"

#include <inttypes.h>

enum { RANK_DECLARED, RANK_AMBIGUOUS, RANK_STACK, RANK_STRAY, RANK_COUNT };

static bool is_gyres(const symbol *place) { return place && !strncmp(place->name, "gyre_", 5); }

static int rank_of(const root *self) {
  switch (self->kind) {
    case ROOT_STATIC_DATA:
      return is_gyres(self->symbol) ? RANK_STRAY : RANK_AMBIGUOUS;
    case ROOT_THREAD_LOCAL:
      return RANK_AMBIGUOUS;
    case ROOT_STACK:
    case ROOT_REGISTER:
      return self->frame && is_gyres(self->frame->function) ? RANK_STRAY
             : self->frame || self->kind == ROOT_STACK      ? RANK_STACK
                                                            : RANK_STRAY;
    default:
      return RANK_DECLARED;
  }
}

// Inner frames hold stale copies and borrowed ones, so the outermost function's words come first.
static uint32_t *order_roots(const snapshot *heap) {
  int64_t *depths = NEW(int64_t, heap->roots.count);
  for (size_t i = 0; i < heap->roots.count; i++) {
    const root *each = &heap->roots.at[i];
    depths[i] = each->frame ? each->frame - each->stack->frames + 1 : 0;
  }
  uint32_t *order = heaviest_first(depths, heap->roots.count);
  free(depths);
  return order;
}

paths find_paths(const snapshot *heap) {
  paths self = {NEW(uint32_t, heap->object_count), NEW(step, heap->object_count), false};
  bool *seen = NEW(bool, heap->object_count);
  uint32_t count = 0, done = 0, *roots = order_roots(heap);
  for (int rank = 0; rank < RANK_COUNT; rank++) {
    for (size_t i = 0; i < heap->roots.count; i++) {
      uint32_t target = heap->roots.at[roots[i]].object;
      if (seen[target] || rank_of(&heap->roots.at[roots[i]]) != rank) continue;
      seen[self.order[count++] = target] = true;
      self.steps[target] = (step){NONE, roots[i]};
    }
    for (; done < count; done++) {
      FOR_EACH_EDGE(each, heap, self.order[done]) {
        if (!keeps_alive(each) || seen[each->target]) continue;
        seen[self.order[count++] = each->target] = true;
        self.steps[each->target] = (step){self.order[done], each - heap->edges.at};
      }
    }
  }
  free(roots);
  free(seen);
  self.is_complete = count == heap->object_count;
  return self;
}

// With no name, it is what addr2line takes.
static const char *describe_place(const symbol *place, uint64_t offset, bool with_offset) {
  if (*place->name) {
    return offset && with_offset ? format("%s+%" PRIu64, place->name, offset) : place->name;
  }
  return format("%s+%#" PRIx64, basename(place->module), place->offset + offset);
}

const char *describe_frame(const frame *self) {
  if (!self->function) return "??";
  return format("%s%s", describe_place(self->function, self->offset, false),
                *self->function->name ? "()" : "");
}

static const char *describe_owner(const root *self, bool in_full) {
  const stack *owner = self->stack;
  if (!owner) return "";
  const char *function = self->frame ? format(" in %s", describe_frame(self->frame)) : "";
  const char *fibre = in_full ? format("fibre %#" PRIx64, owner->fibre) : "a fibre";
  if (!owner->thread) return format("%s, on %s, suspended", function, fibre);
  return format("%s%s %s%sthread %s\"%s\"", function, self->frame ? ", on" : " of",
                owner->fibre ? fibre : "", owner->fibre ? " of " : "",
                in_full ? format("%" PRIu64 " ", owner->thread) : "", owner->thread_name);
}

static const char *describe(const root *self, bool in_full) {
  static const char *const kinds[] = {
      [ROOT_STATIC_FIELD] = "static field",  [ROOT_RANGE] = "root range",
      [ROOT_RETAINED] = "gyre_retain",       [ROOT_FINALIZER_QUEUE] = "the finalizer queue",
      [ROOT_HOOK] = "a root of the runtime", [ROOT_STATIC_DATA] = "static data",
      [ROOT_THREAD_LOCAL] = "thread-local",  [ROOT_STACK] = "stack word",
      [ROOT_REGISTER] = "register"};
  const char *kind = self->kind < COUNT_OF(kinds) ? kinds[self->kind] : "a root of a newer kind";
  const char *where = "";
  if (self->symbol) {
    where = format(" %s", describe_place(self->symbol, in_full ? self->detail : 0, true));
  } else if (self->kind == ROOT_RANGE) {
    where = format(" at %#" PRIx64 "%s", self->address - self->detail,
                   in_full ? format(", word %" PRIu64, self->detail / SNAPSHOT_WORD) : "");
  } else if (self->kind == ROOT_RETAINED && in_full) {
    where = format(", count %" PRIu64, self->detail);
  }
  return format("%s%s%s", kind, where, describe_owner(self, in_full));
}

const char *describe_root(const root *self) { return describe(self, true); }
const char *describe_root_briefly(const root *self) { return describe(self, false); }
