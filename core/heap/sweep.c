#include "core/heap/sweep.h"

#include <sched.h>

#include "arch/arch.h"
#include "core/base/os.h"
#include "core/heap/object.h"
#include "core/heap/pools.h"

typedef uint64_t __attribute__((may_alias)) side_word;

static bool is_zero(side_vector sides) {
  uint64_t halves[2];
  memcpy(halves, &sides, sizeof halves);
  return !(halves[0] | halves[1]);
}

static side_word *side_words(const gyre_block *block) {
  return (side_word *)side_of(block_start(block));
}

void gyre_find_granules(const gyre_block *block, uint8_t bits, gyre_occupancy *found) {
  gyre_arch_test_bytes(side_of(block_start(block)), bits, found->words, BLOCK_BITMAP_WORDS);
}

// Holes that lie within one word are too small to change a block's pool, and are not measured.
static void record_occupancy(gyre_block *block, const uint64_t *used) {
  size_t live = 0, largest = 0, run = 0;
  for (size_t i = 0; i < BLOCK_BITMAP_WORDS; i++) {
    if (!used[i]) {
      run += 64;
      continue;
    }
    live += ~used[i] ? count_bits(used[i]) : 64;
    largest = max_size(largest, run + lowest_bit(used[i]));
    run = __builtin_clzll(used[i]);
  }
  block->free_granules = BLOCK_GRANULES - live;
  block->largest_hole = max_size(largest, run);
}

void gyre_measure_block(gyre_block *block) {
  gyre_occupancy used;
  gyre_read_occupancy(block, &used);
  record_occupancy(block, used.words);
}

static void poison(const gyre_block *block, bool local) {
  for (uintptr_t at = block_start(block), end = at + BLOCK_SIZE; at < end; at += GRANULE) {
    if (side_at(at) && (local ? is_local(at) : !is_local(at) && !is_marked(at))) {
      memset((void *)at, POISON, GRANULE);
    }
  }
}

static const gyre_bitmap traits[] = {BITMAP_DEAD, BITMAP_NEWBORN, BITMAP_IMMOVABLE};

static void sweep_traits(gyre_block *block, const uint64_t *live) {
  if (!LOAD(&block->has_traits)) return;
  STORE(&block->has_traits, false);  // First, since a thread may be giving a live object one.
  for (size_t trait = 0; trait < COUNT_OF(traits); trait++) {
    uint64_t *words = bitmap_word(traits[trait], block_start(block));
    for (size_t i = 0; i < BLOCK_BITMAP_WORDS; i++) {
      if (LOAD(&words[i]) && FETCH_AND(&words[i], live[i]) & live[i]) {
        STORE(&block->has_traits, true);
      }
    }
  }
}

// Other threads may read these bytes. They see a global object's unchanged, and ignore the rest.
void gyre_sweep_local_objects(gyre_block *block) {
  if (gyre_settings.verify) poison(block, true);
  side_vector *sides = (side_vector *)side_words(block), survivors = {}, gaps = {};
#pragma GCC unroll 4
  for (size_t i = 0; i < BLOCK_GRANULES / sizeof *sides; i++) {
    side_vector kept = sides[i] & ((sides[i] & GYRE_SIDE_LOCAL) == 0);
    sides[i] = kept;
    survivors |= kept;
    gaps |= kept == 0;
  }
  if (is_zero(survivors)) {
    block->free_granules = block->largest_hole = BLOCK_GRANULES;
  } else if (is_zero(gaps)) {
    block->free_granules = block->largest_hole = 0;
  } else {
    gyre_measure_block(block);
  }
  if (UNLIKELY(LOAD(&block->has_traits))) {
    gyre_occupancy used;
    gyre_read_occupancy(block, &used);
    sweep_traits(block, used.words);
  }
}

// 0xff in each byte whose bit is set.
static uint64_t bytes_from_bits(uint8_t bits) {
  return (nonzero_bytes(bits * EACH_BYTE & 0x8040201008040201) >> 7) * 0xff;
}

void gyre_sweep_block(gyre_block *block, uint32_t epoch) {
  if ((int32_t)(block->epoch - epoch) >= 0) return;
  if (gyre_settings.verify) poison(block, false);
  const uint64_t *marks = bitmap_word(BITMAP_MARKS, block_start(block));
  uint64_t local_bits = block->owner ? gyre_heap.local_bit * EACH_BYTE : 0;
  side_word *sides = side_words(block);
  for (size_t i = 0; i < BLOCK_BITMAP_WORDS; i++, sides += 8) {
    if (!marks[i] && !local_bits) {
      memset(sides, 0, 64);
    } else if (~marks[i]) {
      for (int j = 0; j < 8; j++) {
        uint64_t local = (sides[j] & local_bits) / GYRE_SIDE_LOCAL * 0xff;
        sides[j] &= bytes_from_bits(marks[i] >> 8 * j) | local;
      }
    }
  }
  gyre_occupancy used;
  if (local_bits) gyre_read_occupancy(block, &used);
  record_occupancy(block, local_bits ? used.words : marks);
  sweep_traits(block, local_bits ? used.words : marks);
  STORE_RELEASE(&block->epoch, epoch);
}

void gyre_free_large(gyre_block *head) {
  uintptr_t object = block_start(head);
  size_t side_bytes = gyre_described_size(object) / GRANULE;
  if (gyre_settings.verify) memset((void *)object, POISON, min_size(head->large_bytes, MIB));
  memset(side_of(object), 0, side_bytes);
  sweep_traits(head, (gyre_occupancy){}.words);
  gyre_free_blocks(head, align_up(head->large_bytes, BLOCK_SIZE) / BLOCK_SIZE);
}

static size_t sweep_large_objects(gyre_chunk *chunk, uint32_t epoch) {
  size_t marked = 0;
  FOR_EACH_BIT(index, LOAD(&chunk->large)) {
    gyre_block *head = chunk_block(chunk, index);
    if (head->epoch == epoch) continue;  // It became global after marking.
    if (is_marked(block_start(head))) {
      marked += head->large_bytes - GRANULE;  // Its one mark bit counts for the rest.
    } else {
      FETCH_AND(&chunk->large, ~block_bit(head));
      gyre_free_large(head);
    }
  }
  return marked;
}

static bool is_unswept(const gyre_block *block, uint32_t epoch) {
  return LOAD_ACQUIRE(&block->kind) == BLOCK_SMALL && LOAD_ACQUIRE(&block->epoch) != epoch;
}

static void sweep_pooled_block(gyre_block *block, uint32_t epoch) {
  for (gyre_pool pool = POOL_FULL; pool < POOL_EMPTY; pool++) {
    if (!gyre_claim_blocks(block_chunk(block), pool, block_bit(block))) continue;
    gyre_sweep_block(block, epoch);
    gyre_offer_block(block);
    return;
  }
}

static size_t clear_marks(const gyre_chunk *chunk) {
  uint64_t *marks = bitmap_word(BITMAP_MARKS, chunk_start(chunk));
  size_t granules = 0;
  for (size_t i = 0; i < CHUNK_BLOCKS * BLOCK_BITMAP_WORDS; i++) {
    if (!marks[i]) continue;
    granules += ~marks[i] ? count_bits(marks[i]) : 64;
    marks[i] = 0;
  }
  return granules * GRANULE;
}

size_t gyre_sweep_heap(uint32_t epoch) {
  size_t marked = 0;
  FOR_EACH_CHUNK(chunk) {
    marked += sweep_large_objects(chunk, epoch);
    for (size_t index = 0; index < CHUNK_BLOCKS; index++) {
      gyre_block *block = chunk_block(chunk, index);
      if (is_unswept(block, epoch)) sweep_pooled_block(block, epoch);
    }
  }
  FOR_EACH_CHUNK(chunk) {
    // A thread that took a block from its pool sweeps it, and needs the marks until then.
    for (size_t index = 0; index < CHUNK_BLOCKS; index++) {
      while (is_unswept(chunk_block(chunk, index), epoch)) sched_yield();
    }
    marked += clear_marks(chunk);
  }
  return marked;
}
