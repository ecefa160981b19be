#include "core/plans/hooks.h"

#include "core/life/lookup.h"
#include "core/mark/tracer.h"
#include "core/plans/scheduler.h"
#include "core/roots/volume.h"
#include "core/threads/plan.h"

static_assert((int)GYRE_CAUSE_GROWTH == CAUSE_GROWTH && (int)GYRE_CAUSE_REQUEST == CAUSE_REQUEST &&
                  (int)GYRE_CAUSE_IDLE == CAUSE_IDLE &&
                  (int)GYRE_CAUSE_NO_MEMORY == CAUSE_NO_MEMORY,
              "a cause is passed to the hook as it is");

gyre_cycle_hooks gyre_hooks;

static THREAD_LOCAL bool in_marked_hook;

// What is to be marked next.
static struct {
  uintptr_t object;
  size_t ignored_bytes;
} request;

static void install(void *hooks) {
  gyre_hooks = hooks ? *(const gyre_cycle_hooks *)hooks : (gyre_cycle_hooks){};
}

void gyre_set_cycle_hooks(const gyre_cycle_hooks *hooks) {
  if (gyre_chosen_plan() != GYRE_PLAN_CONSERVATIVE) {
    gyre_fatal("gyre_set_cycle_hooks needs the conservative plan");
  }
  gyre_run_as_collector(install, (void *)hooks);
}

void gyre_visit_hooked_roots(gyre_slot_fn *visit, void *state) {
  if (gyre_hooks.roots) gyre_hooks.roots(&(gyre_visitor){visit, state});
}

void gyre_run_marked_hook(void) {
  in_marked_hook = true;
  if (gyre_hooks.marked) gyre_hooks.marked();
  in_marked_hook = false;
}

READS_ANY_MEMORY void gyre_visit_pinned_range(gyre_visitor *visitor, const void *begin,
                                              const void *end) {
  const gyre_heap_view heap = view_heap();
  const uintptr_t address_mask = gyre_settings.tagging.address_mask;
  gyre_word *word = (gyre_word *)align_up((uintptr_t)begin, sizeof *word);
  if (begin < end && !in_heap((uintptr_t)begin)) count_roots((uintptr_t)end - (uintptr_t)begin);
  for (; (uintptr_t)(word + 1) <= (uintptr_t)end; word++) {
    if ((*word & address_mask) - heap.base < heap.size) gyre_visit_pinned(visitor, word);
  }
}

static uintptr_t unmarked_object_at(const void *pointer, const char *call) {
  if (!in_marked_hook) gyre_fatal("%s was called outside the hook `marked`", call);
  if (!in_heap((uintptr_t)pointer) || is_marked((uintptr_t)pointer)) return 0;
  uintptr_t object = object_at(pointer);
  return object && !is_marked(object) ? object : 0;
}

bool gyre_is_unmarked(const void *pointer) { return unmarked_object_at(pointer, __func__); }

static void visit_requested(gyre_slot_fn *visit, void *state) {
  visit(state, &request.object, SLOT_AMBIGUOUS);
}

static void visit_unless_ignored(void *state, gyre_word *slot, gyre_slot_kind kind) {
  gyre_visitor *visitor = state;
  if (address_in(*slot, kind) - request.object >= request.ignored_bytes) {
    visitor->visit(visitor->state, slot, kind);
  }
}

static void visit_referents(gyre_slot_fn *visit, void *state) {
  gyre_visit_object(request.object, visit_unless_ignored, &(gyre_visitor){visit, state});
}

static void mark_from(uintptr_t object, void (*source)(gyre_slot_fn *visit, void *state)) {
  if (!object) return;
  request.object = object;
  gyre_shade_slots(source);
  gyre_drain(1);
  request.object = 0;  // Static data is a root.
}

void gyre_mark(const void *pointer) {
  mark_from(unmarked_object_at(pointer, __func__), visit_requested);
}

void gyre_mark_referents(const void *pointer, bool ignores_self) {
  uintptr_t object = unmarked_object_at(pointer, __func__);
  request.ignored_bytes = object && ignores_self ? gyre_object_size(object) : 0;
  mark_from(object, visit_referents);
}
