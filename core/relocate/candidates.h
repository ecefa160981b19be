// Choosing the blocks to evacuate. The compactor holds them until they move or are given back.

#ifndef GYRE_CORE_RELOCATE_CANDIDATES_H_
#define GYRE_CORE_RELOCATE_CANDIDATES_H_

#include "core/heap/heap.h"

typedef struct {
  unsigned max_percent_live;  // Of a chunk's blocks in use, for it to be chosen.
  size_t min_gain;            // In bytes, for compaction to be worth starting.
} gyre_selection;

// The heap is swept for `epoch`. Returns whether there are any.
bool gyre_select_candidates(gyre_selection selection, uint32_t epoch);

void gyre_give_back_candidates(gyre_chunk *chunk, uint64_t blocks);

// Those of a chunk's `blocks` that nothing keeps in place, as far as is known.
uint64_t gyre_movable_blocks(const gyre_chunk *chunk, uint64_t blocks);

GYRE_INLINE bool is_candidate(uintptr_t address) {
  return LOAD_RELAXED(&chunk_of(address)->candidates) >> address / BLOCK_SIZE % CHUNK_BLOCKS & 1;
}

GYRE_INLINE void pin(uintptr_t address) {
  flag_block(&chunk_of(address)->pinned, block_of(address));
}

#endif  // GYRE_CORE_RELOCATE_CANDIDATES_H_
