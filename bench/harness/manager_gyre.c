#include "bench/harness/manager.h"

void manager_start(void) {}

void manager_collect(void) { gyre_collect(); }

void manager_finish(void) {
  gyre_stats stats;
  gyre_get_stats(&stats);
  report("cycles", stats.cycles);
  report("local_collections", stats.local_collections);
  report("objects_moved", stats.objects_moved);
  report("faults", stats.barrier_faults);
  report("handler_ms", stats.fault_ns / 1e6);
  report("own_longest_pause_us", stats.max_pause_ns / 1e3);
  if (stats.allocated_bytes) {
    report("reclaimed_young_percent", 100 - 100.0 * stats.promoted_bytes / stats.allocated_bytes);
  }
}
