// What the ring is worth: the faults of one compaction under random reads, with the handler using
// the ring and ignoring it.

#include <gyre/gyre.h>

#include "bench/harness/workload.h"
#include "bench/latency/gaps.h"
#include "bench/latency/sparse_heap.h"
#include "core/relocate/fault.h"

static uint64_t count_faults(long mebibytes, bool ignores_ring) {
  gyre_handler_ignores_ring = ignores_ring;
  make_sparse_heap(mebibytes);
  gyre_stats before, after;
  gyre_get_stats(&before);
  time_steps_beside(read_random_chain, gyre_collect);
  gyre_get_stats(&after);
  report("compaction_faults", after.barrier_faults - before.barrier_faults);
  report("compaction_handler_ms", (after.fault_ns - before.fault_ns) / 1e6);
  return sparse_heap_checksum();
}

static uint64_t ring_used(long mebibytes, int threads) {
  (void)threads;
  return count_faults(mebibytes, false);
}

static uint64_t ring_ignored(long mebibytes, int threads) {
  (void)threads;
  return count_faults(mebibytes, true);
}

#define HEAPS .part = "micro", .unit = "MiB at first", .sizes = {8, 0, 256}
WORKLOAD(ring_used, .name = "ring-used", HEAPS)
WORKLOAD(ring_ignored, .name = "ring-ignored", HEAPS)
