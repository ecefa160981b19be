#include "core/plans/verify.h"

#include <stdio.h>

#include "barriers/slot.h"
#include "core/base/table.h"
#include "core/plans/cycle.h"
#include "core/threads/registry.h"
#include "core/threads/stack.h"

typedef struct {
  gyre_table seen;
  gyre_vector pending;
  const gyre_thread *thread;  // Whose roots are being visited.
  uintptr_t holder;           // The object that is being visited, or 0.
} walk;

[[noreturn]] static void broken(const char *invariant, uintptr_t holder, const gyre_word *slot,
                                const char *fault) {
  char place[96];
  if (holder && (uintptr_t)slot - holder < gyre_object_size(holder)) {
    snprintf(place, sizeof place, "offset %zu of the object at %#lx",
             (size_t)((uintptr_t)slot - holder), holder);
  } else if (holder) {
    snprintf(place, sizeof place, "the field at %p of the object at %#lx", (const void *)slot,
             holder);
  } else {
    snprintf(place, sizeof place, "the root at %p", (const void *)slot);
  }
  gyre_fatal(
      "GYRE_VERIFY: \"%s\" does not hold: %s refers to %#lx, which %s. Was a barrier omitted?",
      invariant, place, (unsigned long)*slot, fault);
}

static void reach(walk *self, uintptr_t object) {
  gyre_entry *entry = gyre_table_add(&self->seen, object);
  if (!entry || (!entry->value++ && !VECTOR_PUSH(&self->pending, uintptr_t, object))) {
    gyre_no_memory_for("GYRE_VERIFY");
  }
}

// An ambiguous word may have been written since marking saw it, and happen to point at garbage.
static void reach_if_plausible(void *state, uintptr_t address) {
  walk *self = state;
  uintptr_t object = current_object(address);
  if (object && (is_local(object) ? block_of(object)->owner == self->thread : is_marked(object))) {
    reach(self, object);
  }
}

static bool has_marked_key(const gyre_word *value) {
  uintptr_t key = in_heap(value[-1]) ? current_object(value[-1]) : 0;
  return key && is_marked(key);
}

static READS_ANY_MEMORY void check_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  walk *self = state;
  uintptr_t address = address_in(*slot, kind);
  if (!address || (kind == SLOT_VALUE && !has_marked_key(slot))) return;
  if (kind == SLOT_AMBIGUOUS) {
    reach_if_plausible(self, address);
    return;
  }
  uintptr_t object = current_object(address);
  bool escaped = object && is_local(object) && !(self->holder && is_local(self->holder));
  if (!object || escaped) {
    if (gyre_met_invalid_reference) return;  // The program has been told of its own stray words.
    broken(object ? "nothing global refers to a local object" : "a field refers to an object",
           self->holder, slot, object ? "is local" : "has been freed");
  }
  if (kind == SLOT_WEAK || kind == SLOT_KEY) return;
  if (!is_local(object) && !is_marked(object)) {
    if (gyre_met_invalid_reference) return;  // The object may be newer than the stray word.
    broken("all that is reachable is marked", self->holder, slot, "is not marked");
  }
  reach(self, object);
}

static void check_reached(walk *self) {
  while (self->pending.count) {
    self->holder = VECTOR_AT(&self->pending, uintptr_t, --self->pending.count);
    gyre_visit_object(self->holder, check_slot, self);
  }
  self->holder = 0;
}

void gyre_verify_marks(void) {
  walk self = {};
  gyre_visit_shared_roots(check_slot, &self);
  check_reached(&self);
  FOR_EACH_THREAD(thread) {
    self.thread = thread;
    gyre_visit_thread_roots(thread, reach_if_plausible, &self);
    check_reached(&self);
  }
  gyre_table_free(&self.seen);
  gyre_vector_free(&self.pending);
}

static void check_is_old(void *granule, gyre_word *slot, gyre_slot_kind kind) {
  uintptr_t address = kind == SLOT_AMBIGUOUS ? 0 : address_in(*slot, kind);
  if (address && is_local(address) && !gyre_met_invalid_reference) {
    broken("a field that refers to a young object is remembered",
           gyre_find_object((uintptr_t)granule), slot, "is young");
  }
}

static void check_unremembered(void *, uintptr_t begin, uintptr_t end) {
  for (uintptr_t at = begin; at < end; at += GRANULE) {
    uint8_t side = side_at(at);
    if (side && !(side & GYRE_SIDE_ALL_QUIET)) visit_granule(at, side, check_is_old, (void *)at);
  }
}

void gyre_verify_remembered(void) { gyre_visit_global_ranges(check_unremembered, nullptr); }
