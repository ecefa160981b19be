#include "core/mark/ephemerons.h"

#include "core/base/table.h"
#include "core/base/vector.h"
#include "core/heap/forwarding.h"
#include "core/mark/weak.h"

typedef struct {
  gyre_word *ephemeron;
  size_t previous;  // One more than the index of the one before it with the same key, or 0.
} waiter;

static gyre_table last_by_key;
static gyre_vector waiters;

void gyre_consider_ephemeron(gyre_word *ephemeron, gyre_slot_fn *trace, void *state) {
  uintptr_t address = address_in(LOAD_RELAXED(ephemeron), SLOT_KEY);
  uintptr_t key = address ? current_object(address) : 0;
  if (key && !is_marked(key)) {
    gyre_entry *last = gyre_table_add(&last_by_key, key);
    if (last && VECTOR_PUSH(&waiters, waiter, (waiter){ephemeron, last->value})) {
      last->value = waiters.count;
      return;
    }
    trace(state, ephemeron, SLOT_KEY);  // With no memory to wait in, it is strong for this cycle.
  }
  trace(state, ephemeron + 1, SLOT_VALUE);
}

static void consider_if_marked(void *state, gyre_word *slot, gyre_slot_kind kind) {
  struct gyre_visitor *tracer = state;
  if (kind == SLOT_KEY && is_marked((uintptr_t)slot)) {
    gyre_consider_ephemeron(slot, tracer->visit, tracer->state);
  }
}

void gyre_consider_marked_ephemerons(gyre_slot_fn *trace, void *state) {
  gyre_visit_weak_blocks(consider_if_marked, &(struct gyre_visitor){trace, state});
}

void gyre_wake_ephemerons(uintptr_t key, gyre_slot_fn *trace, void *state) {
  gyre_entry *last = gyre_table_find(&last_by_key, key);
  for (size_t next = last ? last->value : 0; next;) {
    waiter woken = VECTOR_AT(&waiters, waiter, next - 1);
    trace(state, woken.ephemeron + 1, SLOT_VALUE);
    next = woken.previous;
  }
}

void gyre_forget_ephemerons(void) {
  gyre_table_free(&last_by_key);
  gyre_vector_free(&waiters);
}
