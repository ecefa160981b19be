#include "core/relocate/candidates.h"

#include "core/heap/pools.h"

uint64_t gyre_movable_blocks(const gyre_chunk *chunk, uint64_t blocks) {
  blocks &= ~LOAD(&chunk->pinned);
  FOR_EACH_BIT(index, blocks) {
    if (LOAD(&chunk_block(chunk, index)->has_traits)) blocks &= ~bit_run(index, 1);
  }
  return blocks;
}

static uint64_t pooled_blocks(const gyre_chunk *chunk) {
  uint64_t blocks = 0;
  for (gyre_pool pool = POOL_FULL; pool < POOL_EMPTY; pool++) blocks |= LOAD(&chunk->pools[pool]);
  return gyre_movable_blocks(chunk, blocks);
}

// The bytes that evacuating these would free, and false if they are too dense. Only an estimate,
// since threads may be taking the blocks meanwhile.
static bool is_sparse(const gyre_chunk *chunk, uint64_t blocks, gyre_selection selection,
                      size_t *gain) {
  size_t free_granules = 0, granules = count_bits(blocks) * BLOCK_GRANULES;
  FOR_EACH_BIT(index, blocks)
  free_granules += LOAD_RELAXED(&chunk_block(chunk, index)->free_granules);
  if (!blocks || (granules - free_granules) * 100 > granules * selection.max_percent_live) {
    return false;
  }
  *gain += free_granules * GRANULE;
  return true;
}

bool gyre_select_candidates(gyre_selection selection, uint32_t epoch) {
  size_t gain = 0;
  FOR_EACH_CHUNK(chunk) {
    STORE_RELAXED(&chunk->pinned, 0);
    is_sparse(chunk, pooled_blocks(chunk), selection, &gain);
  }
  if (gain < selection.min_gain) return false;
  bool any = false;
  FOR_EACH_CHUNK(chunk) {
    uint64_t wanted = pooled_blocks(chunk), taken = 0;
    if (!is_sparse(chunk, wanted, selection, &gain)) continue;
    for (gyre_pool pool = POOL_FULL; pool < POOL_EMPTY; pool++) {
      taken |= gyre_claim_blocks(chunk, pool, wanted);
    }
    if (!taken) continue;
    // With the empty blocks between them, they make fewer ranges to protect.
    uint64_t span = UINT64_MAX >> __builtin_clzll(taken) & UINT64_MAX << lowest_bit(taken);
    if (count_bits(taken) > CHUNK_BLOCKS / 4) span = UINT64_MAX;
    taken |= gyre_borrow_returned_blocks(chunk, span, epoch);
    STORE_RELAXED(&chunk->candidates, taken | gyre_take_empty_blocks_in(chunk, span, epoch));
    any = true;
  }
  return any;
}

void gyre_give_back_candidates(gyre_chunk *chunk, uint64_t blocks) {
  STORE_RELAXED(&chunk->candidates, chunk->candidates & ~blocks);
  uint64_t held = gyre_put_back_borrowed_blocks(chunk, blocks);
  FOR_EACH_BIT(index, held) gyre_offer_block(chunk_block(chunk, index));
}
