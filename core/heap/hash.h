// Identity hashes. An object's comes from its first address, and is written down when it moves.

#ifndef GYRE_CORE_HEAP_HASH_H_
#define GYRE_CORE_HEAP_HASH_H_

#include "core/heap/heap.h"

uint32_t gyre_hash_of(uintptr_t object);

// For an object in a block that is `hashed`. A handler may call it.
void gyre_move_hash(uintptr_t from, uintptr_t to);

#endif  // GYRE_CORE_HEAP_HASH_H_
