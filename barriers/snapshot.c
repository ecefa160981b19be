// All that is reachable when the threads' stacks are scanned gets marked.
//
// A reference that leaves a slot is shaded, since a scanned thread may have loaded it. The stacks
// are not all scanned at once, so a thread also shades what it stores until its own has been: the
// slot may be one that the marker will not look at. Local objects need neither. They are promoted
// and traced at that scan, and later ones hold only what their thread could already reach.

#include "barriers/policies.h"
#include "core/base/os.h"
#include "core/mark/shade.h"

static bool any_object_logged;

GYRE_INLINE void shade_word(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  uintptr_t address = in_local_object(slot) ? 0 : address_in(word, slot->kind);
  if (address) gyre_shade(thread, address);
}

static bool on_incoming_slice(gyre_thread *, const gyre_slot *first, [[maybe_unused]] size_t count,
                              [[maybe_unused]] const void *source) {
  return in_local_object(first);
}

// Whoever loaded from a weak slot has shaded the object itself.
static void on_outgoing(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  if (slot->kind != SLOT_WEAK && slot->kind != SLOT_KEY) shade_word(thread, slot, word);
}

// Once any thread is scanned, all have their barriers on, and what they store later is safe anyway.
static bool skips_outgoing(gyre_thread *thread, uintptr_t object) {
  if (is_local(object) || test_bit(BITMAP_LOGGED, object)) return true;
  if (thread->conditions & ONCE_SCANNED) {
    STORE_RELAXED(&any_object_logged, true);
    set_bit(BITMAP_LOGGED, object);
  }
  return false;
}

const gyre_policy gyre_snapshot_policy = {.when = WHILE_MARKING,
                                          .incoming_unless = ONCE_SCANNED,
                                          .incoming = shade_word,
                                          .incoming_slice = on_incoming_slice,
                                          .outgoing = on_outgoing,
                                          .skips_outgoing = skips_outgoing};

void gyre_forget_logged_objects(void) {
  if (!EXCHANGE(&any_object_logged, false)) return;
  gyre_discard_and_zero((uintptr_t)bitmap_word(BITMAP_LOGGED, gyre_heap.base),
                        heap_size() / GRANULE / 8);
}
