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
GYRE_INLINE void flush_marks(gyre_pending_marks *pending) {
  if (pending->bits) __atomic_fetch_or(pending->word, pending->bits, __ATOMIC_RELAXED);
  pending->bits = 0;
}

GYRE_INLINE bool is_marked_or_pending(const gyre_pending_marks *pending, uintptr_t object) {
  uint64_t *word = bitmap_word(BITMAP_MARKS, object);
  return (LOAD_RELAXED(word) | (word == pending->word ? pending->bits : 0)) & granule_bit(object);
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

#endif  // GYRE_CORE_MARK_MARKS_H_
