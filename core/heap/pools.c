#include "core/heap/pools.h"

#include "core/base/os.h"
#include "core/base/report.h"
#include "core/base/stats.h"
#include "core/heap/runs.h"

// A block with less room than this is not worth a visit.
constexpr size_t WORTHWHILE_ROOM = BLOCK_SIZE / 16;
constexpr size_t SUMMARY_WORDS = MAX_CHUNKS / 64;
constexpr size_t NO_CHUNK = SIZE_MAX;

// For each pool, a bit for each chunk that may have blocks in it.
static uint64_t (*summaries)[SUMMARY_WORDS];
static size_t bytes_in_use, most_in_use;

bool gyre_avoids_huge_faults;

void gyre_create_pools(void) {
  summaries = gyre_map(POOL_COUNT * sizeof *summaries);
  if (!summaries) gyre_no_memory_for("the heap's tables");
  gyre_create_run_index();
}

size_t gyre_bytes_in_use(void) { return LOAD_RELAXED(&bytes_in_use); }

size_t gyre_take_peak_in_use(void) { return EXCHANGE(&most_in_use, gyre_bytes_in_use()); }

static void summarize(gyre_pool pool, size_t chunk) {
  uint64_t *word = &summaries[pool][chunk / 64];
  if (!(LOAD(word) & bit_run(chunk % 64, 1))) FETCH_OR(word, bit_run(chunk % 64, 1));
}

void gyre_add_to_pool(gyre_chunk *chunk, gyre_pool pool, uint64_t blocks) {
  if (!blocks) return;
  FETCH_OR(&chunk->pools[pool], blocks);
  summarize(pool, chunk - gyre_heap.chunks);
  if (pool >= POOL_EMPTY) gyre_reconsider_runs_in(chunk - gyre_heap.chunks);
}

uint64_t gyre_claim_blocks(gyre_chunk *chunk, gyre_pool pool, uint64_t wanted) {
  if (!(LOAD_RELAXED(&chunk->pools[pool]) & wanted)) return 0;
  return FETCH_AND(&chunk->pools[pool], ~wanted) & wanted;
}

// The first chunk from `from` on with blocks in the pool.
static size_t next_chunk_in(gyre_pool pool, size_t from) {
  for (size_t word = from / 64, end = (chunk_count() + 63) / 64; word < end; word++) {
    uint64_t ahead = word == from / 64 ? UINT64_MAX << from % 64 : UINT64_MAX;
    FOR_EACH_BIT(bit, LOAD(&summaries[pool][word]) & ahead) {
      uint64_t *blocks = &gyre_heap.chunks[word * 64 + bit].pools[pool];
      if (LOAD(blocks)) return word * 64 + bit;
      FETCH_AND(&summaries[pool][word], ~bit_run(bit, 1));
      if (LOAD(blocks)) summarize(pool, word * 64 + bit);  // One was added meanwhile.
    }
  }
  return NO_CHUNK;
}

bool gyre_is_pool_empty(gyre_pool pool) { return next_chunk_in(pool, 0) == NO_CHUNK; }

gyre_block *gyre_take_from_pool(gyre_pool pool) {
  for (size_t index; (index = next_chunk_in(pool, 0)) != NO_CHUNK;) {
    gyre_chunk *chunk = &gyre_heap.chunks[index];
    uint64_t blocks = LOAD_RELAXED(&chunk->pools[pool]);
    if (gyre_claim_blocks(chunk, pool, blocks & -blocks)) {
      return chunk_block(chunk, lowest_bit(blocks));
    }
  }
  return nullptr;
}

// Calls `each` on the part of a run of blocks that lies in each chunk, until it returns false.
// Returns how many blocks came before that.
static size_t for_each_part(size_t first, size_t count, bool (*each)(gyre_chunk *, uint64_t)) {
  size_t done = 0;
  while (done < count) {
    size_t at = first + done, part = min_size(count - done, CHUNK_BLOCKS - at % CHUNK_BLOCKS);
    if (!each(&gyre_heap.chunks[at / CHUNK_BLOCKS], bit_run(at % CHUNK_BLOCKS, part))) break;
    done += part;
  }
  return done;
}

static bool add_empty(gyre_chunk *chunk, uint64_t blocks) {
  gyre_add_to_pool(chunk, POOL_EMPTY, blocks);
  return true;
}

static uint64_t claim_returned(gyre_chunk *chunk, uint64_t wanted) {
  uint64_t claimed = gyre_claim_blocks(chunk, POOL_RETURNED, wanted);
  if (claimed) COUNT(heap_bytes, count_bits(claimed) * BLOCK_SIZE);
  return claimed;
}

static bool claim_empty(gyre_chunk *chunk, uint64_t wanted) {
  bool untouched = gyre_has_huge_pages(chunk) && LOAD(&chunk->pools[POOL_RETURNED]) == UINT64_MAX;
  if (untouched &&
      (count_bits(wanted) * BLOCK_SIZE >= OWN_HUGE_PAGE_BYTES || !gyre_avoids_huge_faults))
    gyre_allow_huge_pages_in(chunk, !gyre_avoids_huge_faults);
  // The first touch of a huge page brings in all of it.
  uint64_t held =
      claim_returned(chunk, untouched && gyre_is_below_huge_line(chunk) ? UINT64_MAX : wanted);
  held |= gyre_claim_blocks(chunk, POOL_EMPTY, wanted);
  bool whole = (held & wanted) == wanted;
  add_empty(chunk, whole ? held & ~wanted : held);
  return whole;
}

// Nurseries take single blocks all the time, and the summaries find those quickest.
static size_t find_run(size_t count, bool with_returned) {
  if (count > 1 || with_returned) return gyre_find_run(count, with_returned);
  for (size_t index; (index = next_chunk_in(POOL_EMPTY, 0)) != NO_CHUNK;) {
    uint64_t empty = LOAD(&gyre_heap.chunks[index].pools[POOL_EMPTY]);
    if (empty) return index * CHUNK_BLOCKS + lowest_bit(empty);
  }
  return 0;
}

static void add_new_chunks(size_t first, size_t count) {
  for (size_t index = first; index < first + count; index++) {
    gyre_add_to_pool(&gyre_heap.chunks[index], POOL_RETURNED, index ? UINT64_MAX : ~(uint64_t)1);
  }
}

static gyre_block *claim_run(size_t count) {
  for (;;) {
    size_t seen_size = heap_size();
    // Memory that is still resident costs no page faults.
    size_t first = find_run(count, false);
    if (!first) first = find_run(count, true);
    if (first) {
      size_t claimed = for_each_part(first, count, claim_empty);
      if (claimed == count) return &gyre_heap.blocks[first];
      for_each_part(first, claimed, add_empty);
    } else if (!gyre_extend_heap(seen_size, count / CHUNK_BLOCKS + 1, add_new_chunks)) {
      return nullptr;
    }
  }
}

gyre_block *gyre_take_empty_blocks(size_t count, size_t limit) {
  size_t bytes = count * BLOCK_SIZE, in_use = FETCH_ADD(&bytes_in_use, bytes) + bytes;
  gyre_block *first = in_use <= limit ? claim_run(count) : nullptr;
  if (first && in_use > LOAD_RELAXED(&most_in_use)) STORE_RELAXED(&most_in_use, in_use);
  if (!first) {
    FETCH_SUB(&bytes_in_use, bytes);
  } else if (LOAD_RELAXED(&gyre_counters.heap_bytes) > limit) {
    gyre_return_memory(limit - in_use);
  }
  return first;
}

static bool claim_returned_chunk(size_t index) {
  if (index >= chunk_count() ||
      !COMPARE_AND_SWAP(&gyre_heap.chunks[index].pools[POOL_RETURNED], UINT64_MAX, 0))
    return false;
  COUNT(heap_bytes, CHUNK_SIZE);
  return true;
}

size_t gyre_take_returned_chunks(size_t most, gyre_chunk **first) {
  for (size_t index = 0, seen_size = heap_size();; index++) {
    if ((index = next_chunk_in(POOL_RETURNED, index)) == NO_CHUNK) {
      if (!gyre_extend_heap(seen_size, most, add_new_chunks)) return 0;
      index = seen_size / CHUNK_SIZE;
      seen_size = heap_size();
    }
    size_t count = 0;
    while (count < most && claim_returned_chunk(index + count)) count++;
    if (!count) continue;
    *first = &gyre_heap.chunks[index];
    if (!gyre_avoids_huge_faults) gyre_allow_huge_pages_in(*first + count - 1, true);
    return count;
  }
}

static gyre_block *make_small(gyre_block *block, uint32_t epoch) {
  block->dirty = true;
  block->free_granules = block->largest_hole = BLOCK_GRANULES;
  STORE_RELAXED(&block->epoch, epoch);
  STORE_RELEASE(&block->kind, BLOCK_SMALL);
  return block;
}

gyre_block *gyre_take_empty_block(uint32_t epoch, size_t limit) {
  gyre_block *block = gyre_take_empty_blocks(1, limit);
  return block ? make_small(block, epoch) : nullptr;
}

uint64_t gyre_take_empty_blocks_in(gyre_chunk *chunk, uint64_t wanted, uint32_t epoch) {
  uint64_t taken = claim_returned(chunk, wanted);
  taken |= gyre_claim_blocks(chunk, POOL_EMPTY, wanted);
  FETCH_ADD(&bytes_in_use, count_bits(taken) * BLOCK_SIZE);
  FOR_EACH_BIT(index, taken) make_small(chunk_block(chunk, index), epoch);
  return taken;
}

static void reset_block(gyre_block *block) {
  STORE_RELEASE(&block->kind, BLOCK_EMPTY);
  STORE_RELAXED(&block->owner, nullptr);
  STORE_RELAXED(&block->hashed, false);
  block->hash_salt++;
}

void gyre_free_blocks(gyre_block *first, size_t count) {
  for (size_t i = 0; i < count; i++) reset_block(first + i);
  FETCH_SUB(&bytes_in_use, count * BLOCK_SIZE);
  for_each_part(block_number(first), count, add_empty);
}

void gyre_free_returned_blocks(gyre_chunk *chunk, uint64_t blocks) {
  FOR_EACH_BIT(index, blocks) {
    reset_block(chunk_block(chunk, index));
    chunk_block(chunk, index)->dirty = false;
  }
  gyre_add_to_pool(chunk, POOL_RETURNED, blocks);
}

uint64_t gyre_borrow_returned_blocks(gyre_chunk *chunk, uint64_t wanted, uint32_t epoch) {
  chunk->borrowed = gyre_claim_blocks(chunk, POOL_RETURNED, wanted);
  FOR_EACH_BIT(index, chunk->borrowed) make_small(chunk_block(chunk, index), epoch);
  return chunk->borrowed;
}

static uint64_t end_loan(gyre_chunk *chunk, uint64_t blocks) {
  uint64_t ended = chunk->borrowed & blocks;
  chunk->borrowed &= ~blocks;
  return ended;
}

uint64_t gyre_put_back_borrowed_blocks(gyre_chunk *chunk, uint64_t blocks) {
  uint64_t borrowed = end_loan(chunk, blocks);
  gyre_free_returned_blocks(chunk, borrowed);
  return blocks & ~borrowed;
}

void gyre_offer_as_full(gyre_block *block) {
  STORE_RELAXED(&block->owner, nullptr);
  gyre_add_to_pool(block_chunk(block), POOL_FULL, block_bit(block));
}

void gyre_offer_block(gyre_block *block) {
  if (block->free_granules == BLOCK_GRANULES) {
    gyre_free_blocks(block, 1);
    return;
  }
  size_t hole = block->largest_hole * GRANULE;
  gyre_pool pool = block->free_granules * GRANULE < WORTHWHILE_ROOM ? POOL_FULL
                   : hole >= BIG_HOLE                               ? POOL_BIG_HOLES
                   : hole >= MEDIUM_HOLE                            ? POOL_MEDIUM_HOLES
                                                                    : POOL_SMALL_HOLES;
  STORE_RELAXED(&block->owner, nullptr);
  gyre_add_to_pool(block_chunk(block), pool, block_bit(block));
}

void gyre_count_evacuated(gyre_chunk *chunk, uint64_t blocks) {
  size_t bytes = count_bits(blocks & ~end_loan(chunk, blocks)) * BLOCK_SIZE;
  FETCH_SUB(&bytes_in_use, bytes);
  COUNT(heap_bytes, -bytes);
  COUNT(returned_bytes, bytes);
}

uint64_t gyre_whole_pages(uint64_t blocks) {
  size_t per_page = max_size(1, gyre_page_size() / BLOCK_SIZE);
  uint64_t page = bit_run(0, per_page);
  return (run_starts(blocks, per_page) & UINT64_MAX / page) * page;
}

static void return_blocks(gyre_chunk *chunk) {
  uint64_t held = gyre_claim_blocks(chunk, POOL_EMPTY, UINT64_MAX), returned = 0;
  // With these in hand too, the runs are longer and cover more pages of the tables.
  uint64_t earlier = gyre_claim_blocks(chunk, POOL_RETURNED, UINT64_MAX);
  FOR_EACH_RUN(run, gyre_whole_pages(held | earlier)) {
    uintptr_t start = block_start(chunk_block(chunk, lowest_bit(run)));
    size_t bytes = count_bits(run) * BLOCK_SIZE;
    if (!(run & held) || !gyre_discard(start, bytes)) continue;
    gyre_discard_tables(start, bytes);
    returned |= run & held;
  }
  FOR_EACH_BIT(index, returned) chunk_block(chunk, index)->dirty = false;
  COUNT(heap_bytes, -(count_bits(returned) * BLOCK_SIZE));
  COUNT(returned_bytes, count_bits(returned) * BLOCK_SIZE);
  gyre_add_to_pool(chunk, POOL_RETURNED, returned | earlier);
  add_empty(chunk, held & ~returned);
}

// Allocation takes the lowest blocks, so the highest are the least missed. Whole chunks go first,
// since giving back part of one breaks up its huge page.
static void return_all_but(size_t keep) {
  for (int partial = 0; partial < 2; partial++) {
    for (gyre_chunk *chunk = gyre_heap.chunks + chunk_count(); chunk-- > gyre_heap.chunks;) {
      if (LOAD_RELAXED(&gyre_counters.heap_bytes) <= gyre_bytes_in_use() + keep) return;
      uint64_t empty = LOAD(&chunk->pools[POOL_EMPTY]);
      if (empty && (partial || (empty | LOAD(&chunk->pools[POOL_RETURNED])) == UINT64_MAX)) {
        return_blocks(chunk);
      }
    }
  }
}

void gyre_return_memory(size_t keep) {
  return_all_but(keep);
  FOR_EACH_CHUNK(chunk) {
    if (!gyre_has_huge_pages(chunk)) continue;
    if (!(LOAD(&chunk->pools[POOL_RETURNED]) | LOAD_RELAXED(&chunk->evacuated))) continue;
    gyre_forbid_huge_pages_from(chunk - gyre_heap.chunks);
    return;
  }
}
