#include "tools/heap/routes.h"

enum { MAX_DEPTH = 32, MAX_STEPS_SHOWN = 8 };

static void add_route(routes *self, route made) {
  made.same_as = self->list.count;
  for (uint32_t at = made.before; at != NONE; at = self->list.at[at].before) {
    if (self->list.at[at].type == made.type) made.same_as = at;
  }
  made.depth = made.before == NONE ? 0 : self->list.at[made.before].depth + 1;
  if (made.depth > MAX_DEPTH) made.before = self->list.at[made.before].before;
  APPEND(self->list, made);
}

uint32_t *find_routes(routes *self, const typed_heap *typed) {
  const snapshot *heap = typed->heap;
  uint32_t *route_of = NEW(uint32_t, heap->object_count);
  for (uint32_t i = 0; i < heap->object_count; i++) {
    uint32_t index = typed->paths.order[i];
    step last = typed->paths.steps[index];
    const edge *into = last.holder == NONE ? nullptr : &heap->edges.at[last.by];
    route made = {.type = type_name_of(typed, index),
                  .before = into ? route_of[last.holder] : NONE};
    if (!into) made.last_step = describe_root_briefly(&heap->roots.at[last.by]);
    uint64_t by = into ? edge_signature(typed, last.holder, into) : (uintptr_t)made.last_step;
    uint32_t number = number_of(&self->numbers, (key){{made.before, by, (uintptr_t)made.type}});
    if (number == self->list.count) {
      if (into) made.last_step = describe_edge(typed, last.holder, into, false);
      add_route(self, made);
    }
    route_of[index] = self->list.at[number].same_as;
  }
  return route_of;
}

void free_routes(routes *self) {
  free(self->list.at);
  free(self->numbers.keys.at);
  free(self->numbers.slots);
}

const char *describe_route(const routes *self, uint32_t number) {
  const route *last = &self->list.at[number], *at = last;
  const char *steps = "";
  for (; at->before != NONE; at = &self->list.at[at->before]) {
    if (at == last || at->depth < MAX_STEPS_SHOWN) {
      steps = format("%s%s", at->last_step, steps);
    } else if (at->depth == MAX_STEPS_SHOWN) {
      steps = format(" ... %s", steps);
    }
  }
  return format("%s%s%s -> %s", at->last_step, *steps ? " " : "", steps, last->type);
}
