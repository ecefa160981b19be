// Moving a lane of the nursery from hole to hole within its block. The thread is inside Gyre.

#ifndef GYRE_CORE_LOCAL_HOLES_H_
#define GYRE_CORE_LOCAL_HOLES_H_

#include "core/heap/object.h"
#include "core/threads/thread.h"

// A hole is zeroed in pieces that stay in the first-level cache.
constexpr size_t MAX_PIECE = 16 * KIB;
constexpr size_t MAX_PIECE_UNDER_STRESS = 2 * KIB;

GYRE_INLINE void set_hole(gyre_thread *thread, bool small, uintptr_t begin, uintptr_t end) {
  if (small) {
    thread->context->bump = (char *)begin;
    thread->context->limit = (char *)end;
  } else {
    thread->nursery.medium_bump = begin;
    thread->nursery.medium_limit = end;
  }
}

GYRE_INLINE gyre_lane *lane_of(gyre_thread *thread, bool small) {
  return small ? &thread->nursery.small : &thread->nursery.medium;
}

// The lane has a block.
GYRE_INLINE size_t hole_left(const gyre_thread *thread, bool small) {
  return small ? (size_t)(thread->context->limit - thread->context->bump)
               : thread->nursery.medium_limit - thread->nursery.medium_bump;
}

GYRE_INLINE void zero_hole(uintptr_t begin, size_t bytes) {
  enum { STEP = 8 };
  if (bytes > STEP * GRANULE) {
    memset((void *)begin, 0, bytes);
    return;
  }
  // Stores that overlap as far as they must, since a branch on the size would be mispredicted.
#pragma GCC unroll 4
  for (size_t i = 0; i < STEP / 2; i++) {
    size_t offset = min_size(i * GRANULE, bytes - GRANULE);
    memset((void *)(begin + offset), 0, GRANULE);
    memset((void *)(begin + bytes - GRANULE - offset), 0, GRANULE);
  }
}

// Returns the first hole of at least `granules` from `from` on, with its end in `*end`; or
// BLOCK_GRANULES. Most holes of a fragmented block are too small, so many are sifted at once.
GYRE_INLINE size_t find_hole(const gyre_lane *lane, size_t from, size_t granules, size_t *end) {
  enum { WINDOW = 56, SIFTED = 16 };
  while (from < BLOCK_GRANULES) {
    uint64_t used;
    memcpy(&used, (const char *)&lane->used + from / 8, sizeof used);
    uint64_t free = ~used >> from % 8 & bit_run(0, WINDOW), starts = free;
    size_t wanted = min_size(granules, SIFTED);
#pragma GCC unroll 4
    for (size_t left = SIFTED; left > 1; left /= 2) {
      starts &= starts >> wanted / 2;
      wanted -= wanted / 2;
    }
    if (!starts) {
      from += WINDOW - SIFTED;
      continue;
    }
    size_t first = from + lowest_bit(starts);
    *end = first + lowest_bit(~(free >> lowest_bit(starts)));
    if (*end == from + WINDOW) *end = next_granule(&lane->used, *end, true);
    if (*end - first >= granules) return first;
    from = *end;
  }
  return BLOCK_GRANULES;
}

// Moves a lane to the next hole that takes `bytes`, which may start with what is left of this one.
// Returns false, and changes nothing, if its block has none.
GYRE_INLINE bool open_hole(gyre_thread *thread, bool small, size_t bytes) {
  gyre_lane *lane = lane_of(thread, small);
  size_t left = hole_left(thread, small), end;
  size_t first = find_hole(lane, lane->next_granule - left / GRANULE, bytes / GRANULE, &end);
  if (first == BLOCK_GRANULES) return false;
  size_t size = (end - first) * GRANULE;
  if (small && size > MAX_PIECE_UNDER_STRESS)
    size = min_size(size, gyre_settings.stress ? MAX_PIECE_UNDER_STRESS : MAX_PIECE);
  uintptr_t begin = lane->start + first * GRANULE;
  lane->next_granule = first + size / GRANULE;
  lane->yield += size - left;
  thread->nursery.consumed += size - left;
  set_hole(thread, small, begin, begin + size);
  if (small) zero_hole(begin, size);
  return true;
}

// The same, unless the lane has no block or the nursery is due for collection.
GYRE_INLINE bool next_hole_in_block(gyre_thread *thread, bool small, size_t bytes) {
  return lane_of(thread, small)->block && thread->nursery.consumed < thread->nursery.budget &&
         open_hole(thread, small, bytes);
}

#endif  // GYRE_CORE_LOCAL_HOLES_H_
