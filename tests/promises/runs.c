// Large objects go in the lowest hole that fits, whatever earlier searches have ruled out.

#include "core/heap/runs.h"

#include "core/heap/pools.h"
#include "tests/api/fixtures.h"

static size_t find_run_block_by_block(size_t count, bool with_returned) {
  for (size_t block = 0, length = 0; block < chunk_count() * CHUNK_BLOCKS; block++) {
    const uint64_t *pools = gyre_heap.chunks[block / CHUNK_BLOCKS].pools;
    uint64_t empty = pools[POOL_EMPTY] | (with_returned ? pools[POOL_RETURNED] : 0);
    length = empty >> block % CHUNK_BLOCKS & 1 ? length + 1 : 0;
    if (length == count) return block + 1 - count;
  }
  return 0;
}

static size_t random_count(uint64_t *seed) {
  size_t most = test_random(seed) % 8 ? 12 : 3 * CHUNK_BLOCKS;
  return 1 + test_random(seed) % most;
}

// Nothing is allocated meanwhile, so no thread of Gyre's touches the pools.
CASE(Runs, AreFoundAsASearchOfEveryBlockFindsThem, CONSERVATIVE) {
  static struct {
    gyre_block *first;
    size_t count;
  } held[200];
  uint64_t seed = 1;
  gyre_alloc_bytes(1);  // Makes the heap.
  for (int step = 0; step < 5000; step++) {
    size_t index = test_random(&seed) % COUNT_OF(held), count = random_count(&seed);
    if (held[index].first) gyre_free_blocks(held[index].first, held[index].count);
    if (step % 64 == 0) gyre_return_memory(0);
    CHECK_EQUAL(gyre_find_run(count, false), find_run_block_by_block(count, false));
    CHECK_EQUAL(gyre_find_run(count, true), find_run_block_by_block(count, true));
    held[index].count = random_count(&seed);
    held[index].first = gyre_take_empty_blocks(held[index].count, SIZE_MAX);
    CHECK(held[index].first);
  }
}
