// Following old addresses. A handler may call all of it.

#ifndef GYRE_CORE_HEAP_FORWARDING_H_
#define GYRE_CORE_HEAP_FORWARDING_H_

#include "core/heap/object.h"

typedef enum { COPY_WAITING, COPY_CLAIMED, COPY_DONE } gyre_copy_state;

GYRE_INLINE gyre_forwarding *forwarding_of(const gyre_block *block) {
  return &gyre_heap.forwardings[block_number(block)];
}

GYRE_INLINE bool is_old_address(uintptr_t address) {
  return LOAD_ACQUIRE(&block_of(address)->kind) == BLOCK_EVACUATED;
}

// Follows a heap address through all moves that are complete. The result is still old if its block
// has yet to be copied, and 0 if no live object was there.
uintptr_t gyre_follow(uintptr_t address);

// The word with its address followed. An ambiguous word stays as it is.
uintptr_t gyre_followed_word(uintptr_t word, gyre_slot_kind kind);

// Brings a slot up to date, unless another thread changes it first.
void gyre_heal(void *unused, gyre_word *slot, gyre_slot_kind kind);

// The object that a heap address is in now, or 0.
GYRE_INLINE uintptr_t current_object(uintptr_t address) {
  address = gyre_follow(address);
  return address ? gyre_find_object(address) : 0;
}

#endif  // GYRE_CORE_HEAP_FORWARDING_H_
