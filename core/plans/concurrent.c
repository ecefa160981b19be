// The default plan. Each thread collects its own young objects, and a cycle runs beside the
// program:
//
// 1. Barriers on. In a handshake, every thread starts to shade what it overwrites and stores.
//    Another waits for the stores that began before they all did.
// 2. Roots. The shared ones come first, since dlclose takes some away with no barrier. Then, in a
//    second handshake, each thread collects its nursery, which promotes what it still holds, and
//    shades its own. From then on, what it makes is born marked.
// 3. Marking, which heals the stale fields that it meets. Threads that outrun it help.
// 4. The end of marking: a round of handshakes in which no thread hands over any work, and no weak
//    read objects.
// 5. Weak slots are cleared, and objects with finalizers are kept for them.
// 6. Barriers off. In a handshake, every thread sweeps the blocks of its nursery.
// 7. Old addresses that nobody met are freed. The other blocks are swept, here or by whoever
//    allocates in them first.
// 8. Compaction, if enough blocks are sparse; see core/relocate. Its rendezvous is the only pause
//    that threads share.
// 9. Empty blocks go back to the kernel.

#include "barriers/policies.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/base/workers.h"
#include "core/local/collect.h"
#include "core/local/nursery.h"
#include "core/local/premark.h"
#include "core/mark/shade.h"
#include "core/mark/tracer.h"
#include "core/mark/weak.h"
#include "core/mark/work.h"
#include "core/plans/cycle.h"
#include "core/plans/pacer.h"
#include "core/plans/plans.h"
#include "core/plans/scheduler.h"
#include "core/plans/verify.h"
#include "core/relocate/compact.h"
#include "core/relocate/old_pages.h"
#include "core/roots/modules.h"
#include "core/roots/volume.h"
#include "core/threads/registry.h"
#include "signals/handshake.h"

enum { MARKING_SCANNED = WHILE_MARKING | ONCE_SCANNED };

static gyre_cause current_cause;

static void scan_thread(gyre_thread *thread) {
  gyre_collect_stopped_nursery(thread, true);
  gyre_flush_shaded(thread);
  gyre_shrink_if_idle(thread, current_cause);
  gyre_premark(thread, thread->nursery.small.block);
  gyre_premark(thread, thread->nursery.medium.block);
}

static void sweep_thread(gyre_thread *thread) {
  thread->shaded.count = 0;  // Only garbage can be unmarked by now.
  gyre_sweep_nursery_globals(thread, gyre_threads.epoch);
}

// If the pool was empty, and no thread had anything to add, then nothing was grey when the round
// began: a buffer is emptied only into the pool, and a barrier in progress holds up the round.
static void mark_to_the_end(unsigned threads) {
  for (;;) {
    gyre_drain(threads);
    uint64_t version = gyre_work_version();
    if (!gyre_work_is_done() || gyre_has_unconsidered_ephemerons()) continue;
    gyre_propose_end_of_marking();
    gyre_handshake(gyre_flush_shaded, MARKING_SCANNED, gyre_threads.epoch);
    if (gyre_work_version() == version && gyre_try_to_end_marking()) return;
  }
}

static void verify_in_pause(void *) {
  gyre_stop_world(nullptr, GYRE_NEVER);
  gyre_verify_marks();
  gyre_resume_world();
}

// A thread that has to share its core with the collector waits a whole time slice for it.
static unsigned spare_cores(bool awaited) {
  if (gyre_settings.stress) return gyre_cores;
  unsigned idle = gyre_cores - min_size(gyre_busy_threads(), gyre_cores - 1);
  return awaited ? idle : min_size(idle, (gyre_cores + 1) / 2);
}

static void collect(gyre_cause cause) {
  bool awaited = cause == CAUSE_REQUEST || cause == CAUSE_NO_MEMORY;
  uint32_t epoch = gyre_threads.epoch;
  current_cause = cause;
  gyre_cycle cycle = gyre_begin_cycle(cause);
  gyre_watch_old_addresses();

  gyre_handshake(nullptr, WHILE_MARKING, epoch);
  // A store that is still in progress may have read its old word before another thread, whose
  // barriers were off, replaced it. That word would leave the slot with nobody shading it.
  gyre_handshake(nullptr, WHILE_MARKING, epoch);
  unsigned threads = spare_cores(awaited);
  gyre_start_workers(threads);
  count_roots(gyre_shade_slots(gyre_visit_shared_roots));
  gyre_handshake(scan_thread, MARKING_SCANNED, epoch);
  gyre_allow_assists(true);
  mark_to_the_end(threads);
  gyre_allow_assists(false);
  if (gyre_settings.verify) gyre_with_modules_locked(verify_in_pause, nullptr);
  gyre_deal_with_the_dead(&cycle);
  gyre_handshake(sweep_thread, 0, ++epoch);

  gyre_forget_logged_objects();
  gyre_release_old_addresses();
  gyre_sweep_cycle(&cycle);
  gyre_compact_concurrently(gyre_selection_for(cause), threads,
                            awaited ? nullptr : &gyre_compaction_should_yield);
  gyre_end_cycle(&cycle);
}

static void pace(gyre_thread *thread, size_t bytes) {
  if (gyre_cycle_is_due()) gyre_request_cycle();
  gyre_slow_down_if_ahead(thread, bytes);
}

const gyre_plan gyre_concurrent_plan = {
    .specification = {"concurrent",
                      {WRITE_BARRIER_NEEDS,
                       [GYRE_OPERATION_READ] = {.mechanisms = GYRE_MECHANISM_RECORDING_READ},
                       [GYRE_OPERATION_WEAK_READ] = {.mechanisms = GYRE_MECHANISM_WEAK_READ}},
                      &gyre_shared_fast_paths},
    .policies = {&gyre_escape_policy, &gyre_snapshot_policy, &gyre_relocation_policy},
    .young = YOUNG_LOCAL,
    .collect = collect,
    .collect_young = gyre_collect_own_nursery,
    .pace = pace,
};
