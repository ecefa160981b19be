#include "core/local/nursery.h"

#include "core/base/stats.h"
#include "core/heap/pools.h"
#include "core/local/budget.h"
#include "core/local/holes.h"
#include "core/local/premark.h"
#include "core/threads/plan.h"
#include "core/threads/registry.h"

constexpr size_t BARREN_YIELD = BLOCK_SIZE / 8;

size_t gyre_growth;
bool gyre_holes_abound;

static void push_block(gyre_block **list, gyre_block *block) {
  block->next = *list;
  *list = block;
}

static gyre_block *pop_block(gyre_block **list) {
  gyre_block *block = *list;
  if (block) *list = block->next;
  return block;
}

static void give_up_block(gyre_block *block) {
  gyre_unmark_room(block);
  gyre_offer_block(block);
}

static void close_lane(gyre_nursery *nursery, gyre_lane *lane) {
  if (!lane->block) return;
  if (gyre_heap.local_bit) {
    push_block(&nursery->spent, lane->block);
  } else {
    lane->block->free_granules = lane->block->largest_hole = 0;
    gyre_offer_as_full(lane->block);
  }
  lane->block = nullptr;
}

// What is left of a hole has not been used.
static void leave_block(gyre_thread *thread, bool small) {
  gyre_lane *lane = lane_of(thread, small);
  if (lane->block) thread->nursery.consumed -= hole_left(thread, small);
  set_hole(thread, small, 0, 0);
  close_lane(&thread->nursery, lane);
}

bool gyre_next_hole(gyre_thread *thread, bool small, size_t bytes) {
  if (next_hole_in_block(thread, small, bytes)) return true;
  gyre_nursery *nursery = &thread->nursery;
  gyre_lane *lane = lane_of(thread, small);
  if (!lane->block || nursery->consumed >= nursery->budget) return false;
  bool barren = lane->yield - hole_left(thread, small) < BARREN_YIELD;
  lane->block->barren = small && barren;
  // Even such a block costs time to sweep, so a round must not go through very many.
  if (barren) nursery->budget -= min_size(nursery->budget - 1, BARREN_YIELD);
  leave_block(thread, small);
  return false;
}

void gyre_close_lanes(gyre_thread *thread) {
  leave_block(thread, true);
  leave_block(thread, false);
}

static gyre_block *take_used_block(const gyre_thread *thread, gyre_pool first) {
  for (gyre_pool pool = first; pool < POOL_EMPTY; pool++) {
    gyre_block *block = gyre_take_from_pool(pool);
    if (!block) continue;
    gyre_sweep_block(block, thread->epoch);
    return block;
  }
  return nullptr;
}

// A processor fetches ahead, from the side table too, so threads whose blocks alternate keep taking
// each other's cache lines. A thread that will reuse its blocks therefore takes a block's empty
// neighbours with it, and keeps those that it needs.
static void take_neighbours(gyre_thread *thread, gyre_block *block) {
  enum { GROUP = 32 };
  gyre_nursery *nursery = &thread->nursery;
  if (!nursery->dies_young || LOAD_RELAXED(&gyre_threads.count) == 1 ||
      gyre_bytes_in_use() + GROUP * BLOCK_SIZE > gyre_settings.max_heap / 2)
    return;
  gyre_chunk *chunk = block_chunk(block);
  uint64_t group = bit_run(align_down(block_number(block) % CHUNK_BLOCKS, GROUP), GROUP);
  uint64_t taken = gyre_take_empty_blocks_in(chunk, group, thread->epoch);
  for (size_t index = CHUNK_BLOCKS; index--;) {
    if (!(taken >> index & 1)) continue;
    STORE_RELAXED(&chunk_block(chunk, index)->owner, thread);
    push_block(&nursery->ready, chunk_block(chunk, index));
  }
}

// Small holes are slow to allocate in, which pays only for objects that stay, or to stop them
// from adding up.
static gyre_block *take_block(gyre_thread *thread, bool small, size_t bytes) {
  gyre_pool fitting = small                  ? POOL_SMALL_HOLES
                      : bytes <= MEDIUM_HOLE ? POOL_MEDIUM_HOLES
                      : bytes <= BIG_HOLE    ? POOL_BIG_HOLES
                                             : POOL_EMPTY;
  bool choosy =
      fitting < POOL_BIG_HOLES && thread->nursery.dies_young && !LOAD_RELAXED(&gyre_holes_abound);
  gyre_block *block = take_used_block(thread, choosy ? POOL_BIG_HOLES : fitting);
  if (!block && (block = gyre_take_empty_block(thread->epoch, gyre_settings.max_heap))) {
    take_neighbours(thread, block);
  }
  return block ? block : take_used_block(thread, fitting);
}

size_t gyre_most_local_objects(const gyre_nursery *nursery) {
  size_t small_bytes = nursery->consumed - nursery->consumed_large + 2 * BLOCK_SIZE;
  return small_bytes / GRANULE + nursery->large_count + 1;
}

bool gyre_reserve_worklist(gyre_nursery *nursery) {
  return gyre_active_plan->young != YOUNG_LOCAL ||
         gyre_vector_reserve(&nursery->worklist,
                             gyre_most_local_objects(nursery) * sizeof(uintptr_t));
}

bool gyre_next_block(gyre_thread *thread, bool small, size_t bytes) {
  gyre_nursery *nursery = &thread->nursery;
  if (!gyre_reserve_worklist(nursery)) return false;
  gyre_lane *lane = lane_of(thread, small);
  bool ready = nursery->ready && (small || nursery->ready->largest_hole * GRANULE >= bytes);
  gyre_block *block = ready ? pop_block(&nursery->ready) : take_block(thread, small, bytes);
  if (!block) return false;
  STORE_RELAXED(&block->owner, thread);
  block->barren = false;
  lane->block = block;
  lane->start = lane->first_local = block_start(block);
  lane->next_granule = lane->yield = 0;
  lane->beyond = UINT64_MAX;
  if (block->free_granules == BLOCK_GRANULES) {
    lane->used = (gyre_occupancy){};
  } else {
    gyre_read_occupancy(block, &lane->used);
  }
  if (thread->conditions & ONCE_SCANNED) gyre_premark(thread, block);
  nursery->allocated_lately = true;
  gyre_update_window(thread);
  return true;
}

void gyre_count_allocation(gyre_thread *thread) {
  gyre_nursery *nursery = &thread->nursery;
  if (!gyre_heap.local_bit) nursery->promoted = nursery->consumed;
  size_t promoted = nursery->promoted - nursery->promoted_counted;
  TALLY(allocated_bytes, nursery->consumed - nursery->consumed_counted);
  if (promoted) {
    TALLY(promoted_bytes, promoted);
    FETCH_ADD(&gyre_growth, promoted);
  }
  nursery->consumed_counted = nursery->consumed;
  nursery->promoted_counted = nursery->promoted;
}

static void sweep_large_objects(gyre_nursery *nursery) {
  gyre_block *list = nursery->large;
  nursery->large = nullptr;
  nursery->large_count = 0;
  for (gyre_block *head; (head = pop_block(&list));) {
    if (head->spared) {
      head->spared = false;
      head->age++;
      push_block(&nursery->large, head);
      nursery->large_count++;
    } else {
      if (is_marked(block_start(head))) clear_bit(BITMAP_MARKS, block_start(head));
      gyre_free_large(head);
    }
  }
}

// Keeps the roomy ones, so that the next round is in the same, cached memory.
static void sort_swept_blocks(gyre_nursery *nursery) {
  size_t wanted = nursery->budget + BLOCK_SIZE, wasted = 0;
  if (nursery->dies_young) wanted += nursery->budget;  // Its budget may be about to double.
  size_t least_room = nursery->dies_young ? BLOCK_SIZE / 2 : BLOCK_SIZE / 8;
  gyre_block *unused = nursery->ready, **tail = &nursery->ready;
  for (gyre_block *block; (block = pop_block(&nursery->spent)) || (block = pop_block(&unused));) {
    size_t room = block->free_granules * GRANULE;
    if (room < least_room || (block->barren && room < BLOCK_SIZE)) {
      wasted += room;
      gyre_unmark_room(block);
      gyre_offer_as_full(block);
    } else if (wanted) {
      wanted -= min_size(wanted, room);
      *tail = block;
      tail = &block->next;
    } else {
      give_up_block(block);
    }
  }
  *tail = nursery->spent_global = nullptr;
  if (wasted) FETCH_ADD(&gyre_growth, wasted);
}

static void sweep_local_objects(gyre_nursery *nursery) {
  if (nursery->small.block) gyre_sweep_local_objects(nursery->small.block);
  if (nursery->medium.block) gyre_sweep_local_objects(nursery->medium.block);
  for (gyre_block *block = nursery->spent; block; block = block->next) {
    gyre_sweep_local_objects(block);
  }
  sweep_large_objects(nursery);
}

void gyre_sweep_nursery(gyre_thread *thread, size_t root_bytes) {
  gyre_nursery *nursery = &thread->nursery;
  gyre_count_allocation(thread);
  sweep_local_objects(nursery);
  gyre_size_next_round(nursery, root_bytes);
  sort_swept_blocks(nursery);
  nursery->consumed = (nursery->small.block ? hole_left(thread, true) : 0) +
                      (nursery->medium.block ? hole_left(thread, false) : 0);
  nursery->consumed_counted = nursery->consumed;
  nursery->consumed_large = nursery->promoted = nursery->promoted_counted = 0;
  nursery->holds_pinning_objects = false;
}

static void sweep_globals(gyre_block *block, uint32_t epoch) {
  gyre_unmark_room(block);
  gyre_sweep_block(block, epoch);
}

void gyre_sweep_nursery_globals(gyre_thread *thread, uint32_t epoch) {
  gyre_nursery *nursery = &thread->nursery;
  if (nursery->small.block) sweep_globals(nursery->small.block, epoch);
  if (nursery->medium.block) sweep_globals(nursery->medium.block, epoch);
  for (gyre_block *block = nursery->ready; block; block = block->next) sweep_globals(block, epoch);
  for (gyre_block *block = nursery->spent; block; block = block->next) sweep_globals(block, epoch);
}

static void offer_all(gyre_block **list) {
  for (gyre_block *block; (block = pop_block(list));) give_up_block(block);
}

void gyre_shrink_nursery(gyre_thread *thread) {
  gyre_nursery *nursery = &thread->nursery;
  offer_all(&nursery->ready);
  if (nursery->medium.block && gyre_heap.local_bit) {
    nursery->consumed -= hole_left(thread, false);
    set_hole(thread, false, 0, 0);
    give_up_block(nursery->medium.block);
    nursery->medium.block = nullptr;
  }
  gyre_vector_trim(&nursery->worklist, 1);
}

static void bequeath(gyre_block **list, gyre_block **inherited, gyre_thread *heir) {
  for (gyre_block *block; (block = pop_block(list)); push_block(inherited, block)) {
    STORE_RELAXED(&block->owner, heir);
  }
}

void gyre_dissolve_nursery(gyre_thread *thread, gyre_thread *heir) {
  gyre_nursery *nursery = &thread->nursery;
  gyre_count_allocation(thread);
  close_lane(nursery, &nursery->small);
  close_lane(nursery, &nursery->medium);
  if (heir) {
    bequeath(&nursery->spent, &heir->nursery.spent, heir);
    bequeath(&nursery->large, &heir->nursery.large, heir);
    heir->nursery.large_count += nursery->large_count;
    heir->nursery.consumed_large += nursery->consumed_large;
    heir->nursery.consumed_counted = heir->nursery.consumed += nursery->consumed;
    FETCH_ADD(&gyre_growth, nursery->consumed);  // So that a collection comes, whoever allocates.
  }
  sweep_local_objects(nursery);
  offer_all(&nursery->spent);
  offer_all(&nursery->ready);
  gyre_vector_free(&nursery->worklist);
}
