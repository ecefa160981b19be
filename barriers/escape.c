// Nothing global ever refers to a local object: a value is published before it is stored anywhere
// else. That is what lets a thread collect its nursery alone.

#include "barriers/policies.h"
#include "core/life/lookup.h"
#include "core/local/promote.h"

static void on_incoming(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  // Only global cycles clear weak slots, so what one refers to is always global.
  if (in_local_object(slot) && slot->kind != SLOT_WEAK && slot->kind != SLOT_KEY) return;
  uintptr_t address = address_in(word, slot->kind);
  if (!address) return;
  uint8_t side = side_at(address);
  uintptr_t object =
      side & GYRE_SIDE_START ? align_down(address, GRANULE) : gyre_find_object(address);
  if (!object || !is_local(object)) return;
  // An ambiguous word may be an integer that happens to point at another thread's object.
  if (slot->kind != SLOT_AMBIGUOUS || !slot->address ||
      LOAD_RELAXED(&block_of(object)->owner) == thread) {
    gyre_let_escape(thread, object);
  }
}

// What comes from a global object has been published already. Other memory may be a local object's.
static bool on_incoming_slice(gyre_thread *, const gyre_slot *first, [[maybe_unused]] size_t count,
                              const void *source) {
  if (in_local_object(first) && first->kind != SLOT_WEAK) return true;
  return in_heap((uintptr_t)source) && !is_local((uintptr_t)source);
}

const gyre_policy gyre_escape_policy = {.only_local_words = true,
                                        .incoming = on_incoming,
                                        .incoming_local = gyre_publish,
                                        .incoming_slice = on_incoming_slice};
