// A 32-byte object that dies at once. Every thread makes the same number of them.

#include "bench/harness/manager.h"

typedef struct object {
  FIELD(struct object) link;
  uint64_t words[3];
} object;
LAYOUT(object, link);

static uint64_t allocate(share part) {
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
  uint64_t start = now_ns(), sum = run_on_threads(allocate, count, threads);
  report("object_ns", (double)(now_ns() - start) / count / threads);
  return sum;
}

WORKLOAD(short_lived, .name = "short-lived", .part = "micro", .threads = "1,2",
         .unit = "objects a thread", .sizes = {200000, 0, 80000000})
