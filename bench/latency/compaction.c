// Random reads of a sparse heap, while another thread has it collected.

#include "bench/harness/manager.h"
#include "bench/latency/gaps.h"
#include "bench/latency/sparse_heap.h"

static uint64_t compaction(long mebibytes, [[maybe_unused]] int threads) {
  make_sparse_heap(mebibytes, true);
  time_steps_beside(read_random_chain, manager_collect);
  return sparse_heap_checksum();
}

WORKLOAD(compaction, .name = "compaction", .part = "latency", .unit = "MiB at first",
         .sizes = {8, 128, 1024})
