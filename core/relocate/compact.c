#include "core/relocate/compact.h"

#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/base/timeline.h"
#include "core/heap/forwarding.h"
#include "core/heap/pools.h"
#include "core/local/collect.h"
#include "core/relocate/batch.h"
#include "core/relocate/copy.h"
#include "core/relocate/notes.h"
#include "core/relocate/old_pages.h"
#include "core/threads/registry.h"
#include "core/threads/stack.h"
#include "signals/actions.h"
#include "signals/handshake.h"

constexpr uint64_t MIN_PATIENCE = 400 * MICROSECOND;
constexpr uint64_t MAX_PATIENCE = 400 * MILLISECOND;
constexpr uint64_t PROTECTION_TIME = 150 * MICROSECOND;

// The program is left at least this many times the time that compaction takes from it.
enum { PROGRAM_SHARE = 6, PERSISTENCE = 8, BACKGROUND_ATTEMPTS = 6 };

// How long a rendezvous waits for a late thread. It doubles when that is too short.
static uint64_t patience = MIN_PATIENCE;

// The barriers see every store to a pinning object from now on, and the walk of the heap sees what
// is in one already, provided that it is global.
static void start_noting(gyre_thread *thread) {
  if (thread->nursery.holds_pinning_objects) gyre_collect_stopped_nursery(thread, false);
}

static void pin_if_in_batch(void *, uintptr_t address) {
  if (LOAD_RELAXED(&chunk_of(address)->batch) & block_bit(block_of(address))) pin(address);
}

static void pin_roots(gyre_thread *thread) {
  gyre_check_ring(thread);
  clear_ring(thread);  // Its fields may be about to be protected.
  gyre_flush_notes(thread);
  gyre_visit_thread_roots(thread, pin_if_in_batch, nullptr);
}

// Returns with the world stopped, or false. A cycle that somebody awaits goes on until it has been
// as patient as it may be, since no later one is sure to come.
static bool rendezvous(bool awaited) {
  for (int attempt = 1;; attempt++) {
    if (gyre_stop_world(pin_roots, patience)) {
      patience = max_size(MIN_PATIENCE, patience / 2);
      return true;
    }
    TALLY(batches_skipped, 1);
    bool gives_up = patience == MAX_PATIENCE || (!awaited && attempt == BACKGROUND_ATTEMPTS);
    patience = min_size(MAX_PATIENCE, 2 * patience);
    if (gives_up) return false;
    gyre_sleep_until(gyre_now() + min_size(patience, 20 * MILLISECOND));
  }
}

// Returns whether compaction should go on. `most_chunks` follows the faults that a batch causes.
static bool move_batch(gyre_batch *batch, size_t *most_chunks, bool awaited) {
  if (!gyre_handles_faults() || !gyre_can_protect()) {
    TALLY(batches_skipped, 1);
    return false;
  }
  uint64_t start = gyre_now(), fault_time = LOAD_RELAXED(&gyre_counters.fault_ns);
  if (!rendezvous(awaited)) return false;
  bool committed = gyre_commit_batch(batch, gyre_now() + PROTECTION_TIME);
  gyre_resume_world();
  uint64_t pause = min_size(gyre_now() - start, MILLISECOND);
  gyre_move_batch(batch);
  committed ? TALLY(batches_moved, 1) : TALLY(batches_skipped, 1);
  // Taking a signal costs about as much again as the handler's own time.
  fault_time = 2 * (LOAD_RELAXED(&gyre_counters.fault_ns) - fault_time) / gyre_cores;
  *most_chunks = fault_time > MILLISECOND / 2 ? max_size(1, *most_chunks / 2)
                                              : min_size(MAX_BATCH_CHUNKS, *most_chunks + 1);
  if (gyre_running_threads() && !gyre_settings.stress)
    gyre_sleep_until(start + PROGRAM_SHARE * (pause + fault_time));
  return committed;
}

static void give_back_the_rest(void) {
  gyre_give_back_room();
  FOR_EACH_CHUNK(chunk) {
    STORE_RELAXED(&chunk->batch, 0);
    gyre_give_back_candidates(chunk, chunk->candidates);
  }
}

void gyre_compact_concurrently(gyre_selection selection, unsigned threads,
                               const bool *interrupted) {
  uint32_t epoch = gyre_threads.epoch;
  if (!gyre_select_candidates(selection, epoch)) return;
  TRACE_SCOPE("compact");
  uint64_t start = gyre_now();
  gyre_handshake(start_noting, WHILE_NOTING, epoch);
  gyre_take_notes(max_size(4 * MIB, gyre_counters.live_bytes / 2));
  gyre_batch batch = {.protects = true, .threads = threads};
  // If it always gave way at once, the walk would be wasted each time while the heap went on
  // growing.
  uint64_t persists_until = gyre_now() + PERSISTENCE * (gyre_now() - start);
  size_t most_chunks = 2;
  while (gyre_plan_batch(&batch, most_chunks, epoch) &&
         move_batch(&batch, &most_chunks, !interrupted) &&
         !(interrupted && LOAD_RELAXED(interrupted) && gyre_now() >= persists_until)) {
  }
  gyre_heal_unnoted();
  gyre_handshake(gyre_flush_notes, 0, epoch);
  give_back_the_rest();
  gyre_forget_notes();
}

static void pin_if_candidate(void *, uintptr_t address) {
  if (is_candidate(address)) pin(address);
}

void gyre_compact_in_pause(gyre_selection selection,
                           void (*other_slots)(gyre_slot_fn *visit, void *state)) {
  if (!gyre_select_candidates(selection, gyre_threads.epoch)) return;
  TRACE_SCOPE("compact");
  FOR_EACH_THREAD(thread) gyre_visit_thread_roots(thread, pin_if_candidate, nullptr);
  gyre_take_notes(0);
  gyre_batch batch = {.threads = gyre_cores};
  while (gyre_plan_batch(&batch, MAX_BATCH_CHUNKS, gyre_threads.epoch) &&
         gyre_commit_batch(&batch, GYRE_NEVER)) {
    gyre_move_batch(&batch);
    TALLY(batches_moved, 1);
  }
  gyre_heal_unnoted();
  other_slots(gyre_heal, nullptr);
  give_back_the_rest();
  gyre_free_evacuated();
}
