// A batch: the candidates that move after one rendezvous.

#ifndef GYRE_CORE_RELOCATE_BATCH_H_
#define GYRE_CORE_RELOCATE_BATCH_H_

#include "core/heap/heap.h"

enum { MAX_BATCH_CHUNKS = ALIAS_SIZE / CHUNK_SIZE };

typedef struct {
  bool protects;  // False when the world stays stopped until all is healed.
  unsigned threads;
  size_t cursor;  // No chunk before this one has candidates left.
  size_t count;
  gyre_chunk *chunks[MAX_BATCH_CHUNKS];
  uint64_t moving[MAX_BATCH_CHUNKS];
  size_t next_job;
} gyre_batch;

// Picks the next batch, of up to `most_chunks`, and reserves room for it. Returns false if no
// candidate is left, or there is no room.
bool gyre_plan_batch(gyre_batch *batch, size_t most_chunks, uint32_t epoch);

// The world is stopped, and what it points to is pinned. Evacuates the rest of the batch, or as
// much as there is time for before `deadline`. Returns false if the kernel refused.
bool gyre_commit_batch(gyre_batch *batch, uint64_t deadline);

// Copies the objects, heals the noted fields, and gives back the old memory.
void gyre_move_batch(gyre_batch *batch);

#endif  // GYRE_CORE_RELOCATE_BATCH_H_
