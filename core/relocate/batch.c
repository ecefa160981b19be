#include "core/relocate/batch.h"

#include "core/base/os.h"
#include "core/base/timeline.h"
#include "core/base/workers.h"
#include "core/heap/forwarding.h"
#include "core/heap/pools.h"
#include "core/relocate/candidates.h"
#include "core/relocate/copy.h"
#include "core/relocate/notes.h"
#include "core/relocate/old_pages.h"

static uint64_t movable_pages(const gyre_batch *batch, const gyre_chunk *chunk, uint64_t blocks) {
  blocks = gyre_movable_blocks(chunk, blocks);
  return batch->protects ? gyre_whole_pages(blocks) : blocks;
}

bool gyre_plan_batch(gyre_batch *batch, size_t most_chunks, uint32_t epoch) {
  size_t granules = 0;
  batch->count = 0;
  for (size_t index = batch->cursor; index < chunk_count() && batch->count < most_chunks; index++) {
    gyre_chunk *chunk = &gyre_heap.chunks[index];
    gyre_give_back_candidates(chunk,
                              chunk->candidates & ~movable_pages(batch, chunk, chunk->candidates));
    STORE_RELAXED(&chunk->batch, chunk->candidates);
    if (!chunk->candidates) continue;
    if (!batch->count) batch->cursor = index;
    batch->chunks[batch->count++] = chunk;
    FOR_EACH_BIT(number, chunk->candidates) {
      gyre_prepare_forwarding(chunk_block(chunk, number));
      granules += forwarding_of(chunk_block(chunk, number))->granules;
    }
  }
  return batch->count && gyre_reserve_room(granules, batch->protects, epoch);
}

// The first blocks of a run, as far as the room lasts.
static uint64_t assign_room(const gyre_batch *batch, const gyre_chunk *chunk, uint64_t run) {
  uint64_t assigned = 0;
  FOR_EACH_BIT(index, run) {
    if (!gyre_assign_room(chunk_block(chunk, index))) break;
    assigned |= bit_run(index, 1);
  }
  return batch->protects ? gyre_whole_pages(assigned) : assigned;
}

bool gyre_commit_batch(gyre_batch *batch, uint64_t deadline) {
  memset(batch->moving, 0, sizeof batch->moving);
  for (size_t position = 0; position < batch->count; position++) {
    gyre_chunk *chunk = batch->chunks[position];
    FOR_EACH_RUN(wanted, movable_pages(batch, chunk, chunk->batch)) {
      uint64_t run = assign_room(batch, chunk, wanted);
      if (run && batch->protects && !gyre_protect_run(chunk, run, position)) return false;
      if (run) gyre_evacuate(chunk, run);
      batch->moving[position] |= run;
      if (run != wanted) return run || position || batch->moving[0];
      if (gyre_now() >= deadline) return true;
    }
  }
  return true;
}

static void copy_blocks(void *argument) {
  gyre_batch *batch = argument;
  for (size_t job; (job = FETCH_ADD(&batch->next_job, 1)) < batch->count * CHUNK_BLOCKS;) {
    if (batch->moving[job / CHUNK_BLOCKS] >> job % CHUNK_BLOCKS & 1) {
      gyre_copy_block(chunk_block(batch->chunks[job / CHUNK_BLOCKS], job % CHUNK_BLOCKS));
    }
  }
}

static void heal_chunks(void *argument) {
  gyre_batch *batch = argument;
  for (size_t job; (job = FETCH_ADD(&batch->next_job, 1)) < batch->count;) {
    if (batch->moving[job]) gyre_heal_noted(batch->chunks[job]);
  }
}

static void share(gyre_batch *batch, void (*job)(void *)) {
  batch->next_job = 0;
  gyre_run_in_parallel(batch->threads, job, batch);
}

void gyre_move_batch(gyre_batch *batch) {
  TRACE_SCOPE("move a batch");
  share(batch, copy_blocks);
  if (batch->protects) {
    gyre_gather_notes();
    share(batch, heal_chunks);
  }
  gyre_finish_copying();
  for (size_t position = 0; position < batch->count; position++) {
    STORE_RELAXED(&batch->chunks[position]->batch, 0);
    (batch->protects ? gyre_erase_evacuated : gyre_discard_blocks)(batch->chunks[position],
                                                                   batch->moving[position]);
  }
  if (batch->protects) gyre_drop_alias();
}
