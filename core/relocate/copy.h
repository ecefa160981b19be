// Copying an evacuated block's objects. Background threads and fault handlers do it side by side,
// and none waits long for another: a thread that finds the block claimed, and the claim not met in
// time, makes a second copy in spare room. Whichever is finished first counts, by compare-and-swap.

#ifndef GYRE_CORE_RELOCATE_COPY_H_
#define GYRE_CORE_RELOCATE_COPY_H_

#include "core/heap/heap.h"

// Returns when the block's objects are at their new addresses. A handler may call it.
void gyre_copy_block(const gyre_block *block);

// The rest is for the compactor.

// Records which granules of a candidate are live.
void gyre_prepare_forwarding(const gyre_block *block);

// Makes sure of room for `granules` more, and of spare room if `contended`.
bool gyre_reserve_room(size_t granules, bool contended, uint32_t epoch);

// Gives a prepared block its share of the room. Returns false if that has run out.
bool gyre_assign_room(const gyre_block *block);

// Waits until no thread is reading old pages, and hands the filled blocks to the heap.
void gyre_finish_copying(void);

// Hands over the rest of the room too.
void gyre_give_back_room(void);

#endif  // GYRE_CORE_RELOCATE_COPY_H_
