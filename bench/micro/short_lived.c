// A 32-byte object that dies at once. Every thread makes the same number of them.

#include <sched.h>

#include "bench/harness/manager.h"

typedef struct object {
  FIELD(struct object) link;
  uint64_t words[3];
} object;
LAYOUT(object, link);

static cpu_set_t cores;

// The kernel may leave two threads on one core for longer than the whole run takes.
static void take_own_core(int index) {
  int core = -1;
  for (int left = index % CPU_COUNT(&cores); left >= 0; left -= CPU_ISSET(core, &cores) != 0)
    core++;
  cpu_set_t own;
  CPU_ZERO(&own);
  CPU_SET(core, &own);
  sched_setaffinity(0, sizeof own, &own);
}

static uint64_t allocate(share part) {
  if (part.threads > 1) take_own_core(part.index);
  uint64_t sum = 0;
  for (long i = 0; i < part.size; i++) {
    object *made = NEW(object);
    made->words[0] = i;
    CONSUME(made);
    sum += made->words[0];
    FREE(made);
  }
  return sum;
}

static uint64_t short_lived(long count, int threads) {
  sched_getaffinity(0, sizeof cores, &cores);
  uint64_t start = now_ns(), sum = run_on_threads(allocate, count, threads);
  report("object_ns", (double)(now_ns() - start) / count / threads);
  return sum;
}

WORKLOAD(short_lived, .name = "short-lived", .part = "micro", .threads = "1,2",
         .unit = "objects a thread", .sizes = {200000, 0, 200000000})
