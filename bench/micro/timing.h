#ifndef GYRE_BENCH_MICRO_TIMING_H_
#define GYRE_BENCH_MICRO_TIMING_H_

#include "bench/harness/workload.h"

// Runs the statement, and reports its nanoseconds for each of `units` of work.
#define TIME_ONCE(name, units, ...)                           \
  do {                                                        \
    long units_ = (units);                                    \
    uint64_t start_ = now_ns();                               \
    __VA_ARGS__;                                              \
    report(name "_ns", (double)(now_ns() - start_) / units_); \
  } while (0)

// The same, for each `i` below `count`.
#define TIME_EACH(name, count, ...) \
  TIME_ONCE(name, count, for (long i = 0; i < (count); i++) { __VA_ARGS__; })

#endif  // GYRE_BENCH_MICRO_TIMING_H_
