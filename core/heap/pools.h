// Handing out blocks and taking them back. A block is claimed by clearing its bit in a pool's
// mask, so nothing here takes a lock, except to grow the heap.

#ifndef GYRE_CORE_HEAP_POOLS_H_
#define GYRE_CORE_HEAP_POOLS_H_

#include "core/heap/heap.h"

// The least that a hole of each pool's blocks takes.
constexpr size_t MEDIUM_HOLE = 1 * KIB + GRANULE;
constexpr size_t BIG_HOLE = 8 * KIB;

// If so, a thread that finds no resident block takes one in small pages. A huge page is quicker in
// all, but its first touch waits for the whole of it.
extern bool gyre_avoids_huge_faults;

void gyre_create_pools(void);

bool gyre_is_pool_empty(gyre_pool pool);

// Takes the lowest block of a pool of blocks in use, or NULL. It may not be swept yet.
gyre_block *gyre_take_from_pool(gyre_pool pool);

// Takes those of a chunk's blocks in `wanted` that are in `pool`, and returns their mask.
uint64_t gyre_claim_blocks(gyre_chunk *chunk, gyre_pool pool, uint64_t wanted);
void gyre_add_to_pool(gyre_chunk *chunk, gyre_pool pool, uint64_t blocks);

// Takes `count` adjacent empty blocks, and grows the heap if it must. NULL if they would take the
// bytes in use past `limit`, or if the kernel refuses.
gyre_block *gyre_take_empty_blocks(size_t count, size_t limit);

// Takes the lowest chunks whose memory is all with the kernel, as many as are adjacent up to
// `most`, and returns their number. They count as resident.
size_t gyre_take_returned_chunks(size_t most, gyre_chunk **first);

// Takes one empty block for small objects.
gyre_block *gyre_take_empty_block(uint32_t epoch, size_t limit);

// Takes those of a chunk's `wanted` blocks that are empty, for small objects, and returns their
// mask.
uint64_t gyre_take_empty_blocks_in(gyre_chunk *chunk, uint64_t wanted, uint32_t epoch);

// The compactor takes returned blocks only for their addresses, so they count neither as held nor
// as in use. The first returns the mask that it got. The second puts back those of `blocks` that
// are borrowed, and returns the rest.
uint64_t gyre_borrow_returned_blocks(gyre_chunk *chunk, uint64_t wanted, uint32_t epoch);
uint64_t gyre_put_back_borrowed_blocks(gyre_chunk *chunk, uint64_t blocks);

// Those of a chunk's `blocks` that make up whole pages.
uint64_t gyre_whole_pages(uint64_t blocks);

// Puts a small-object block in the pool that its last sweep says.
void gyre_offer_block(gyre_block *block);

// Puts it where no allocator looks before the next sweep.
void gyre_offer_as_full(gyre_block *block);

// These take blocks whose side bytes are all zero. The second is for those that count as returned.
void gyre_free_blocks(gyre_block *first, size_t count);
void gyre_free_returned_blocks(gyre_chunk *chunk, uint64_t blocks);

// Blocks whose memory has gone, though they are in no pool.
void gyre_count_evacuated(gyre_chunk *chunk, uint64_t blocks);

size_t gyre_bytes_in_use(void);

// About the most that has been in use since the last call.
size_t gyre_take_peak_in_use(void);

// Gives empty blocks back to the kernel, until no more than `keep` bytes of them are left.
void gyre_return_memory(size_t keep);

#endif  // GYRE_CORE_HEAP_POOLS_H_
