// Setting mark bits. Several threads set bits in one word, so it takes an atomic operation.

#ifndef GYRE_CORE_MARK_MARKS_H_
#define GYRE_CORE_MARK_MARKS_H_

#include "core/heap/heap.h"

// Relaxed: a mark that is seen late only makes somebody shade or scan the object again.
GYRE_INLINE void add_marks(uint64_t *word, uint64_t bits) {
  if (bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

GYRE_INLINE void mark_granules(uintptr_t first, size_t count) {
  uint64_t *word = bitmap_word(BITMAP_MARKS, first);
  for (size_t bit = first / GRANULE % 64, part; count; count -= part, bit = 0) {
    part = min_size(count, 64 - bit);
    add_marks(word++, bit_run(bit, part));
  }
}

#endif  // GYRE_CORE_MARK_MARKS_H_
