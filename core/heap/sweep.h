// Freeing objects, by zeroing their side bytes. Only a block's holder sweeps it; a handler may.

#ifndef GYRE_CORE_HEAP_SWEEP_H_
#define GYRE_CORE_HEAP_SWEEP_H_

#include "core/heap/heap.h"

// What GYRE_VERIFY fills freed memory with. As a word it is no address on any port.
constexpr uint8_t POISON = 0xdb;

// A bit for each granule of a block.
typedef struct {
  uint64_t words[BLOCK_BITMAP_WORDS];
} gyre_occupancy;

// Those whose side bytes have any of `bits`.
void gyre_find_granules(const gyre_block *block, uint8_t bits, gyre_occupancy *found);

GYRE_INLINE void gyre_read_occupancy(const gyre_block *block, gyre_occupancy *used) {
  gyre_find_granules(block, UINT8_MAX, used);
}

// The first granule from `from` on whose bit is `value`, or BLOCK_GRANULES.
GYRE_INLINE size_t next_granule(const gyre_occupancy *used, size_t from, bool value) {
  for (uint64_t ahead = UINT64_MAX << from % 64, i = from / 64; i < BLOCK_BITMAP_WORDS; i++) {
    uint64_t found = (value ? used->words[i] : ~used->words[i]) & ahead;
    if (found) return i * 64 + lowest_bit(found);
    ahead = UINT64_MAX;
  }
  return BLOCK_GRANULES;
}

// Each of these three leaves the block's free_granules and largest_hole up to date.
void gyre_measure_block(gyre_block *block);
void gyre_sweep_local_objects(gyre_block *block);

// Frees the global objects that cycle `epoch` left unmarked, unless that has been done.
void gyre_sweep_block(gyre_block *block, uint32_t epoch);

void gyre_free_large(gyre_block *head);

// Sweeps every block that no nursery holds, and clears the marks. Returns the bytes marked.
size_t gyre_sweep_heap(uint32_t epoch);

#endif  // GYRE_CORE_HEAP_SWEEP_H_
