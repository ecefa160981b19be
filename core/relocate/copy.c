#include "core/relocate/copy.h"

#include <sched.h>

#include "arch/arch.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/heap/forwarding.h"
#include "core/heap/hash.h"
#include "core/heap/pools.h"
#include "core/heap/prefault.h"
#include "core/heap/sweep.h"

// Longer than a block takes to copy, unless its thread has lost its core.
constexpr uint64_t PATIENCE = 50 * MICROSECOND;
enum { SPARE_BLOCKS = 8 };

// The compactor's own.
static struct {
  gyre_block *unused, *current, *filled;
  size_t unused_count;
  size_t used_granules;  // Of the current block.
} room;

static gyre_block *spares[SPARE_BLOCKS];
static size_t spares_taken;
static uint32_t copiers;

void gyre_prepare_forwarding(const gyre_block *block) {
  gyre_forwarding *forwarding = forwarding_of(block);
  gyre_occupancy used;
  gyre_read_occupancy(block, &used);
  size_t granules = 0;
  for (size_t i = 0; i < BLOCK_BITMAP_WORDS; i++) {
    forwarding->live[i] = used.words[i];
    forwarding->live_before[i] = granules;
    granules += count_bits(used.words[i]);
  }
  forwarding->granules = granules;
  forwarding->old_pages = block_start(block);
  forwarding->state = granules ? COPY_WAITING : COPY_DONE;
}

bool gyre_reserve_room(size_t granules, bool contended, uint32_t epoch) {
  // Compaction makes room in the end, so it may go past the heap's limit by a batch.
  for (size_t i = 0; contended && i < SPARE_BLOCKS; i++) {
    if (!spares[i] && !(spares[i] = gyre_take_empty_block(epoch, SIZE_MAX))) return false;
  }
  while (room.unused_count < (granules + granules / 8) / BLOCK_GRANULES + 2) {
    gyre_prefault_unless_resident();
    gyre_block *block = gyre_take_empty_block(epoch, SIZE_MAX);
    if (!block) return false;
    // Touched now, so that no handler has to wait for the kernel to find pages.
    gyre_touch(block_start(block), BLOCK_SIZE);
    gyre_touch((uintptr_t)side_of(block_start(block)), BLOCK_GRANULES);
    gyre_block **link = &room.unused;
    while (*link) link = &(*link)->next;
    block->next = nullptr;
    *link = block;
    room.unused_count++;
  }
  return true;
}

// The most granules, up to `limit`, that the block's first objects take.
static size_t whole_objects_within(const gyre_block *block, size_t limit) {
  const gyre_forwarding *forwarding = forwarding_of(block);
  if (forwarding->granules <= limit) return forwarding->granules;
  size_t word = BLOCK_BITMAP_WORDS - 1;
  while (forwarding->live_before[word] > limit) word--;
  uint64_t live = forwarding->live[word];
  for (size_t i = forwarding->live_before[word]; i < limit; i++) live &= live - 1;
  uintptr_t first_left = block_start(block) + (word * 64 + lowest_bit(live)) * GRANULE;
  return limit - (first_left - gyre_find_object(first_left)) / GRANULE;
}

bool gyre_assign_room(const gyre_block *block) {
  gyre_forwarding *forwarding = forwarding_of(block);
  size_t split =
      whole_objects_within(block, room.current ? BLOCK_GRANULES - room.used_granules : 0);
  if (split < forwarding->granules && !room.unused) return false;
  forwarding->split = split;
  if (split) forwarding->pieces[0] = block_start(room.current) + room.used_granules * GRANULE;
  room.used_granules += split;
  if (split == forwarding->granules) return true;
  if (room.current) {
    room.current->next = room.filled;
    room.filled = room.current;
  }
  room.current = room.unused;
  room.unused = room.unused->next;
  room.unused_count--;
  forwarding->pieces[1] = block_start(room.current);
  room.used_granules = forwarding->granules - split;
  return true;
}

// Copies to the two pieces, and returns the number of objects. If the other copy wins, nothing
// ever points here, and `erase` takes the side bytes away again.
static size_t copy_objects(const gyre_block *block, const uintptr_t pieces[2], size_t split,
                           bool erase) {
  const gyre_forwarding *forwarding = forwarding_of(block);
  const uintptr_t start = block_start(block);
  const bool hashed = LOAD_RELAXED(&block->hashed) && !erase;
  size_t rank = 0, objects = 0;
  for (size_t word = 0; word < BLOCK_BITMAP_WORDS; word++) {
    FOR_EACH_BIT(bit, forwarding->live[word]) {
      size_t offset = (word * 64 + bit) * GRANULE;
      uintptr_t to =
          rank < split ? pieces[0] + rank * GRANULE : pieces[1] + (rank - split) * GRANULE;
      uint8_t side = erase ? 0 : side_at(start + offset);
      memcpy((void *)to, (void *)(forwarding->old_pages + offset), GRANULE);
      STORE_RELAXED(side_of(to), side);
      if (side & GYRE_SIDE_START) {
        if (hashed) gyre_move_hash(start + offset, to);
        objects++;
      }
      rank++;
    }
  }
  return objects;
}

static void try_to_copy(const gyre_block *block, const uintptr_t pieces[2], size_t split,
                        uintptr_t done) {
  gyre_forwarding *forwarding = forwarding_of(block);
  size_t objects = copy_objects(block, pieces, split, false);
  if (COMPARE_AND_SWAP(&forwarding->state, COPY_CLAIMED, done)) {
    TALLY(objects_moved, objects);
    TALLY(moved_bytes, forwarding->granules * GRANULE);
  } else {
    copy_objects(block, pieces, split, true);
  }
}

static void overtake(const gyre_block *block) {
  gyre_forwarding *forwarding = forwarding_of(block);
  uint64_t deadline = gyre_now() + (gyre_settings.stress ? 0 : PATIENCE);
  while (LOAD(&forwarding->state) == COPY_CLAIMED && gyre_now() < deadline) gyre_arch_relax();
  if (LOAD(&forwarding->state) != COPY_CLAIMED) return;
  size_t spare = FETCH_ADD(&spares_taken, 1);
  if (spare < SPARE_BLOCKS) {
    uintptr_t start = block_start(spares[spare]);
    try_to_copy(block, (uintptr_t[]){start, 0}, BLOCK_GRANULES, start);
  }
  while (LOAD(&forwarding->state) == COPY_CLAIMED) sched_yield();
}

void gyre_copy_block(const gyre_block *block) {
  gyre_forwarding *forwarding = forwarding_of(block);
  FETCH_ADD(&copiers, 1);  // Before the state is read, so that the old pages are still there.
  if (COMPARE_AND_SWAP(&forwarding->state, COPY_WAITING, COPY_CLAIMED)) {
    try_to_copy(block, forwarding->pieces, forwarding->split, COPY_DONE);
  } else if (LOAD(&forwarding->state) == COPY_CLAIMED) {
    overtake(block);
  }
  FETCH_SUB(&copiers, 1);
}

static void offer_list(gyre_block **list) {
  for (gyre_block *block = *list, *next; block; block = next) {
    next = block->next;
    gyre_measure_block(block);
    gyre_offer_block(block);
  }
  *list = nullptr;
}

static void offer_spares(size_t count) {
  for (size_t i = 0; i < min_size(count, SPARE_BLOCKS); i++) {
    if (spares[i]) spares[i]->next = nullptr;
    offer_list(&spares[i]);
  }
}

void gyre_finish_copying(void) {
  while (LOAD(&copiers)) sched_yield();
  offer_list(&room.filled);
  offer_spares(EXCHANGE(&spares_taken, 0));
}

void gyre_give_back_room(void) {
  if (room.current) room.current->next = nullptr;
  offer_list(&room.current);
  offer_list(&room.filled);
  offer_list(&room.unused);
  offer_spares(SPARE_BLOCKS);
  room.unused_count = 0;
}
