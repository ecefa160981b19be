// What a workload declares, and the tools that all of them share.

#ifndef GYRE_BENCH_HARNESS_WORKLOAD_H_
#define GYRE_BENCH_HARNESS_WORKLOAD_H_

#include "bench/harness/common.h"

typedef struct workload {
  const char *name;
  const char *part;        // "throughput", "latency", "memory" or "micro".
  const char *threads;     // The counts worth measuring, such as "1,2,8". By default, "1".
  const char *unit;        // What a size counts.
  long sizes[SIZE_COUNT];  // 0 where it has none.
  // Returns a checksum that depends on its arguments alone.
  uint64_t (*run)(long size, int threads);
  struct workload *next;
} workload;

void add_workload(workload *entry);

#define WORKLOAD(function, ...)                                   \
  __attribute__((constructor)) static void add_##function(void) { \
    static workload entry = {.run = function, __VA_ARGS__};       \
    add_workload(&entry);                                         \
  }

// Prints a figure for the driver. A name has no spaces, and ends with its unit.
void report(const char *name, double value);

// One thread's place among those that share a job of `size`.
typedef struct {
  long size;
  int index, threads;
} share;

// Runs `work` on this thread and `threads` - 1 others, and adds up the checksums.
uint64_t run_on_threads(uint64_t (*work)(share), long size, int threads);

// Any state is a good seed.
static inline uint32_t next_random(uint64_t *state) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return *state >> 32;
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
  return (uint64_t)next_random(state) * limit >> 32;
}

// Small results are much the commonest, as with words and with cache keys.
static inline uint32_t skewed_below(uint64_t *state, uint32_t limit) {
  uint32_t bound = random_below(state, limit) + 1;
  return random_below(state, random_below(state, bound) + 1);
}

// Makes the compiler compute `value`, and finish its writes to memory.
#define CONSUME(value) __asm__ __volatile__("" : : "r"(value) : "memory")

#endif  // GYRE_BENCH_HARNESS_WORKLOAD_H_
