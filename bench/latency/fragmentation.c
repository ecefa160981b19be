// How much memory a manager still holds after 90% of the objects have died at random.

#include "bench/harness/manager.h"
#include "bench/latency/sparse_heap.h"

static uint64_t fragmentation(long mebibytes, int threads) {
  (void)threads;
  double live = make_sparse_heap(mebibytes);
  manager_collect();
  double resident = resident_bytes();
  report("live_mib", live / MEBIBYTE);
  report("rss_after_mib", resident / MEBIBYTE);
  report("rss_over_live", resident / live);
  return sparse_heap_checksum();
}

WORKLOAD(fragmentation, .name = "fragmentation", .part = "memory", .unit = "MiB at first",
         .sizes = {8, 128, 1024})
