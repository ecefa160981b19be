// Setting mark bits. Several threads set bits in one word, so it takes an atomic operation, which
// this saves up for as long as objects follow one another.

#ifndef GYRE_CORE_MARK_MARKS_H_
#define GYRE_CORE_MARK_MARKS_H_

#include "core/heap/heap.h"

typedef struct {
  uint64_t *word;
  uint64_t bits;
} gyre_pending_marks;

// Relaxed: a mark that is seen late only makes somebody shade or scan the object again.
GYRE_INLINE void add_marks(uint64_t *word, uint64_t bits) {
  if (bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

GYRE_INLINE void flush_marks(gyre_pending_marks *pending) {
  add_marks(pending->word, pending->bits);
  pending->bits = 0;
}

GYRE_INLINE void mark_granules(gyre_pending_marks *pending, uintptr_t first, size_t count) {
  uint64_t *word = bitmap_word(BITMAP_MARKS, first);
  for (size_t bit = first / GRANULE % 64;; bit = 0, word++) {
    if (word != pending->word) {
      flush_marks(pending);
      pending->word = word;
    }
    if (LIKELY(bit + count <= 64)) {
      pending->bits |= bit_run(bit, count);
      return;
    }
    pending->bits |= UINT64_MAX << bit;
    count -= 64 - bit;
  }
}

GYRE_INLINE void mark_now(uintptr_t first, size_t count) {
  gyre_pending_marks marks = {0};
  mark_granules(&marks, first, count);
  flush_marks(&marks);
}

#endif  // GYRE_CORE_MARK_MARKS_H_
