// How much memory a manager still holds after 90% of the objects have died at random.

#include "bench/harness/manager.h"
#include "bench/latency/sparse_heap.h"

static uint64_t collect_sparse_heap(long mebibytes, bool with_tails) {
  double live = make_sparse_heap(mebibytes, with_tails);
  manager_collect();
  double resident = resident_bytes();
  report("live_mib", live / MEBIBYTE);
  report("rss_after_mib", resident / MEBIBYTE);
  report("rss_over_live", resident / live);
  return sparse_heap_checksum();
}

static uint64_t fragmentation(long mebibytes, [[maybe_unused]] int threads) {
  return collect_sparse_heap(mebibytes, true);
}

static uint64_t sparse_structs(long mebibytes, [[maybe_unused]] int threads) {
  return collect_sparse_heap(mebibytes, false);
}

WORKLOAD(sparse_structs, .name = "sparse-structs", .part = "memory", .unit = "MiB at first",
         .sizes = {8, 128, 1024})

WORKLOAD(fragmentation, .name = "fragmentation", .part = "memory", .unit = "MiB at first",
         .sizes = {8, 128, 1024})
