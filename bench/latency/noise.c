// The machine's own gaps: steps that do nothing, beside one other busy thread. With a core idle,
// the kernel's own threads would run there, which they cannot while a collector is using it.

#include <stdatomic.h>

#include "bench/harness/workload.h"
#include "bench/latency/gaps.h"

static atomic_bool done;

static uint64_t step_or_spin(share part) {
  while (part.index && !done) {
  }
  if (part.index) return 0;
  start_gaps();
  for (uint64_t end = now_ns() + part.size * 1000000; now_ns() < end;) {
    // About as long as the other workloads' steps, so that the percentiles compare.
    for (uint64_t pause = now_ns() + 500; now_ns() < pause;) {
    }
    end_step();
  }
  done = true;
  report_gaps();
  return 0;
}

static uint64_t noise(long milliseconds, [[maybe_unused]] int threads) {
  return run_on_threads(step_or_spin, milliseconds, 2);
}

WORKLOAD(noise, .name = "noise", .part = "latency", .unit = "milliseconds",
         .sizes = {20, 500, 3000, 10000})
