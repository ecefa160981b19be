// The machine's own gaps: steps that do nothing.

#include "bench/harness/workload.h"
#include "bench/latency/gaps.h"

static uint64_t noise(long milliseconds, int threads) {
  (void)threads;
  start_gaps();
  for (uint64_t end = now_ns() + milliseconds * 1000000; now_ns() < end;) {
    // About as long as the other workloads' steps, so that the percentiles compare.
    for (uint64_t pause = now_ns() + 500; now_ns() < pause;) {
    }
    end_step();
  }
  report_gaps();
  return 0;
}

WORKLOAD(noise, .name = "noise", .part = "latency", .unit = "milliseconds",
         .sizes = {20, 500, 3000, 10000})
