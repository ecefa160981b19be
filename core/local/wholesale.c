#include "core/local/wholesale.h"

#include "core/local/holes.h"

// The bytes around the range are rounded in. They are in the same block, and none of them is local.
GYRE_INLINE void make_global(uintptr_t begin, uintptr_t end) {
  side_vector *sides = (side_vector *)side_of(align_down(begin, sizeof *sides * GRANULE));
  for (const uint8_t *last = side_of(end); (uint8_t *)sides < last; sides++) {
    *sides &= (int8_t)~GYRE_SIDE_ALL_QUIET;
  }
}

// Returns what is left of the lane's hole.
GYRE_INLINE size_t promote_lane(gyre_thread *thread, bool small, uintptr_t bump) {
  gyre_lane *lane = lane_of(thread, small);
  if (!lane->block) return 0;
  if (bump > lane->first_local) {
    make_global(lane->first_local, bump);
    lane->first_local = bump;
  }
  return hole_left(thread, small);
}

void gyre_promote_wholesale(gyre_thread *thread) {
  gyre_nursery *nursery = &thread->nursery;
  FENCE_RELEASE();  // As for any promotion.
  for (gyre_block *block = nursery->spent; block != nursery->spent_global; block = block->next) {
    make_global(block_start(block), block_start(block) + BLOCK_SIZE);
  }
  nursery->spent_global = nursery->spent;
  size_t unused = promote_lane(thread, true, (uintptr_t)thread->context->bump) +
                  promote_lane(thread, false, nursery->medium_bump);
  nursery->promoted = max_size(nursery->promoted, nursery->consumed - unused);
}
