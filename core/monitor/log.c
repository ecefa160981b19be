#include "core/monitor/log.h"

#include <errno.h>
#include <unistd.h>

#include "core/base/report.h"
#include "core/base/settings.h"

// A child that has only inherited its figures has nothing to add to its parent's summary.
static uint64_t work_at_fork = UINT64_MAX;

static double seconds(uint64_t time) { return (double)time / SECOND; }
static double milliseconds(uint64_t time) { return (double)time / MILLISECOND; }
static double mebibytes(uint64_t bytes) { return (double)bytes / MIB; }
static uint64_t work_in(const gyre_stats *stats) { return stats->cycles + stats->allocated_bytes; }

void gyre_log_cycle(const gyre_cycle_report *report) {
  static const char *const causes[] = {"growth", "request", "idle", "no memory"};
  const gyre_stats *before = &report->before, *after = &report->after;
  gyre_print(
      "cycle %lu (%s) at %.3f s: heap %.1f -> %.1f MiB, live %.1f, moved %.1f, pinned %.1f; "
      "mark %.2f ms, sweep %.2f, compact %.2f; faults %lu; longest pause so far %.3f ms",
      after->cycles, causes[report->cause], seconds(before->elapsed_ns),
      mebibytes(before->heap_bytes), mebibytes(after->heap_bytes), mebibytes(after->live_bytes),
      mebibytes(after->moved_bytes - before->moved_bytes), mebibytes(after->pinned_bytes),
      milliseconds(report->mark_ns), milliseconds(report->sweep_ns),
      milliseconds(report->compact_ns), after->barrier_faults - before->barrier_faults,
      milliseconds(after->max_pause_ns));
}

__attribute__((destructor(101))) static void log_summary(void) {
  if (!gyre_settings.log) return;
  gyre_stats stats;
  gyre_get_stats(&stats);
  if (!stats.elapsed_ns || work_in(&stats) == work_at_fork) return;
  gyre_rates rates = gyre_rates_between(nullptr, &stats);
  gyre_print("summary of %s (%d): %s plan, %.3f s; cycles %lu, local collections %lu",
             program_invocation_short_name, getpid(), gyre_plan_names[gyre_settings.plan],
             seconds(stats.elapsed_ns), stats.cycles, stats.local_collections);
  gyre_print("summary of allocation: %.1f MiB at %.1f MiB/s; promoted %.1f MiB at %.1f MiB/s",
             mebibytes(stats.allocated_bytes), rates.allocation / MIB,
             mebibytes(stats.promoted_bytes), rates.promotion / MIB);
  gyre_print(
      "summary of the heap: %.1f MiB, live %.1f, pinned %.1f; in all, moved %.1f MiB, "
      "returned %.1f; faults %lu",
      mebibytes(stats.heap_bytes), mebibytes(stats.live_bytes), mebibytes(stats.pinned_bytes),
      mebibytes(stats.moved_bytes), mebibytes(stats.returned_bytes), stats.barrier_faults);
  gyre_print(
      "summary of pauses: %lu, %.3f ms in all; half within %.3f ms, 99%% within %.3f, "
      "longest %.3f",
      stats.pauses, milliseconds(stats.total_pause_ns),
      milliseconds(gyre_pause_quantile(nullptr, &stats, 0.5)),
      milliseconds(gyre_pause_quantile(nullptr, &stats, 0.99)), milliseconds(stats.max_pause_ns));
}

static void note_inheritance(void) {
  if (!gyre_settings.log) return;
  gyre_stats stats;
  gyre_get_stats(&stats);
  work_at_fork = work_in(&stats);
}

// After Gyre's own handler, which counts what the parent's other threads had allocated.
__attribute__((constructor(104))) static void guard_fork(void) {
  pthread_atfork(nullptr, nullptr, note_inheritance);
}
