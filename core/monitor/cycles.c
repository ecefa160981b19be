// The report on a cycle, for the log, the trace and the program's callback.

#include "core/base/stats.h"
#include "core/base/timeline.h"
#include "core/monitor/callback.h"
#include "core/monitor/log.h"
#include "core/monitor/trace.h"
#include "core/plans/cycle.h"

// A large object stays where it is with no pin, and so does everything under the conservative plan.
static size_t pinned_bytes(void) {
  if (gyre_settings.plan == GYRE_PLAN_CONSERVATIVE) return 0;
  size_t blocks = 0;
  FOR_EACH_CHUNK(chunk) {
    FOR_EACH_BIT(index, ~gyre_movable_blocks(chunk, UINT64_MAX)) {
      blocks += LOAD_RELAXED(&chunk_block(chunk, index)->kind) == BLOCK_SMALL;
    }
  }
  return blocks * BLOCK_SIZE;
}

static void trace_cycle(const gyre_cycle *cycle, const gyre_stats *after) {
  static const char *const names[] = {"cycle (growth)", "cycle (request)", "cycle (idle)",
                                      "cycle (no memory)"};
  uint64_t end = gyre_now();
  gyre_record_span("return memory", cycle->compacted_at, end);
  gyre_record_span(names[cycle->cause], cycle->start, end);
  gyre_record_bytes("heap", cycle->start, cycle->before.heap_bytes);
  gyre_record_bytes("heap", end, after->heap_bytes);
  gyre_record_bytes("live", end, after->live_bytes);
  gyre_record_bytes("pinned", end, after->pinned_bytes);
  gyre_flush_trace();
}

void gyre_report_cycle(const gyre_cycle *cycle) {
  static gyre_stats previous;
  STORE_RELAXED(&gyre_counters.pinned_bytes, pinned_bytes());
  gyre_cycle_report report = {.cause = (gyre_cycle_cause)cycle->cause,
                              .mark_ns = cycle->marked_at - cycle->start,
                              .sweep_ns = cycle->swept_at - cycle->marked_at,
                              .compact_ns = cycle->compacted_at - cycle->swept_at,
                              .before = cycle->before};
  gyre_get_stats(&report.after);
  report.rates = gyre_rates_between(&previous, &report.after);
  previous = report.after;
  if (gyre_settings.trace) trace_cycle(cycle, &report.after);
  if (gyre_settings.log) gyre_log_cycle(&report);
  gyre_post_report(&report);
}
