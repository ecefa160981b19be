#include "core/local/premark.h"

#include "core/mark/marks.h"

void gyre_premark(const gyre_thread *thread, gyre_block *block) {
  if (!block || block->epoch != thread->epoch) return;  // Another thread has swept it already.
  gyre_occupancy used;
  gyre_read_occupancy(block, &used);
  uint64_t *marks = bitmap_word(BITMAP_MARKS, block_start(block));
  for (size_t i = 0; i < BLOCK_BITMAP_WORDS; i++) {
    add_marks(marks + i, ~(used.words[i] | LOAD_RELAXED(marks + i)));
  }
  block->premarked = true;
}

void gyre_unmark_room(gyre_block *block) {
  if (!block->premarked) return;
  block->premarked = false;
  gyre_occupancy used, local;
  gyre_read_occupancy(block, &used);
  gyre_find_granules(block, GYRE_SIDE_LOCAL, &local);
  uint64_t *marks = bitmap_word(BITMAP_MARKS, block_start(block));
  for (size_t i = 0; i < BLOCK_BITMAP_WORDS; i++) {
    uint64_t global = used.words[i] & ~local.words[i];
    if (LOAD_RELAXED(marks + i) & ~global) FETCH_AND(marks + i, global);
  }
}
