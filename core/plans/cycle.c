#include "core/plans/cycle.h"

#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/base/timeline.h"
#include "core/heap/pools.h"
#include "core/heap/prefault.h"
#include "core/life/finalizers.h"
#include "core/local/nursery.h"
#include "core/mark/tracer.h"
#include "core/mark/weak.h"
#include "core/mark/work.h"
#include "core/plans/pacer.h"
#include "core/roots/roots.h"
#include "core/threads/registry.h"

gyre_cycle gyre_begin_cycle(gyre_cause cause) {
  gyre_cycle cycle = {.cause = cause, .start = gyre_now()};
  gyre_get_stats(&cycle.before);
  gyre_pace_start_of_marking();
  gyre_begin_tracing();
  gyre_open_marking();
  return cycle;
}

void gyre_visit_shared_roots(gyre_slot_fn *visit, void *state) {
  visit_roots(visit, state);
  gyre_visit_due_objects(visit, state);
}

void gyre_shrink_if_idle(gyre_thread *thread, gyre_cause cause) {
  if (cause != CAUSE_GROWTH || !thread->nursery.allocated_lately) gyre_shrink_nursery(thread);
  thread->nursery.allocated_lately = false;
}

void gyre_deal_with_the_dead(gyre_cycle *cycle) {
  gyre_pace_end_of_marking(gyre_marked());
  gyre_clear_weak_slots();
  gyre_begin_condemning();
  gyre_shade_slots(gyre_condemn_finalizable);
  gyre_drain(1);
  gyre_end_weak_filtering();
  cycle->marked_at = gyre_now();
  trace_span("mark", cycle->start, cycle->marked_at);
}

void gyre_sweep_cycle(gyre_cycle *cycle) {
  gyre_reset_work();
  gyre_queue_condemned();
  STORE_RELAXED(&gyre_counters.live_bytes, gyre_sweep_heap(gyre_threads.epoch));
  STORE_RELAXED(&gyre_holes_abound,
                gyre_bytes_in_use() > gyre_counters.live_bytes + 2 * gyre_headroom());
  cycle->swept_at = gyre_now();
  trace_span("sweep", cycle->marked_at, cycle->swept_at);
}

// While the heap grows, holes are soon filled again, and compaction pays only if there are far more
// of them than that will take, and enough to be worth the faults.
gyre_selection gyre_selection_for(gyre_cause cause) {
  if (gyre_settings.stress) return (gyre_selection){.max_percent_live = 100};
  if (cause == CAUSE_GROWTH)
    return (gyre_selection){50, max_size(gyre_headroom() * 3 / 2, 6 * MIB)};
  size_t least = cause == CAUSE_NO_MEMORY ? 0 : gyre_counters.live_bytes / 64;
  return (gyre_selection){cause == CAUSE_NO_MEMORY ? 90 : 80, least + 2 * BLOCK_SIZE};
}

// Touching new pages is slow, so a busy program keeps what it has needed in the last second or two.
static size_t memory_to_keep(const gyre_cycle *cycle) {
  static size_t peaks[2];
  static uint64_t period_end;
  if (cycle->start >= period_end) {
    peaks[1] = cycle->start < period_end + SECOND ? peaks[0] : 0;
    peaks[0] = 0;
    period_end = cycle->start + SECOND;
  }
  peaks[0] = max_size(peaks[0], gyre_take_peak_in_use());
  if (cycle->cause != CAUSE_GROWTH) return peaks[0] = peaks[1] = 0;
  size_t needed = max_size(peaks[0], peaks[1]);
  needed += needed / 4;
  return max_size(gyre_headroom(), needed - min_size(needed, gyre_bytes_in_use()));
}

void gyre_end_cycle(gyre_cycle *cycle) {
  cycle->compacted_at = gyre_now();
  gyre_wake_finalizer_thread();
  // Chunks that are being brought in would otherwise stay resident, or be missed by an allocation.
  if (cycle->cause != CAUSE_GROWTH) gyre_stop_prefaulting();
  gyre_return_memory(memory_to_keep(cycle));
  COUNT(cycles, 1);
  gyre_report_cycle(cycle);
}
