// The gaps during one collection of the same heap, with and without a weak field and a finalizer
// for each object. Half of the objects die.

#include <gyre/gyre.h>
#include <stdatomic.h>

#include "bench/harness/workload.h"
#include "bench/latency/gaps.h"

enum { OBJECTS_PER_STEP = 64 };

typedef struct {
  GYRE_FIELD(long) strong;
  GYRE_WEAK_FIELD(long) weak;
} holder;
GYRE_LAYOUT(holder, strong, weak);

typedef GYRE_FIELD(holder) slot;

static atomic_long finalized;

static void count_finalized([[maybe_unused]] void *object, [[maybe_unused]] void *data) {
  finalized++;
}

static void make_garbage(void) {
  for (int i = 0; i < OBJECTS_PER_STEP; i++) CONSUME(GYRE_NEW(holder));
}

static void collect_and_finalize(void) {
  gyre_collect();
  gyre_run_finalizers();
}

static uint64_t collect_half(long count, bool watched) {
  slot *holders = GYRE_NEW_FIELDS(slot, count);
  for (long i = 0; i < count; i++) {
    holder *made = GYRE_NEW(holder);
    long *target = GYRE_NEW(long);
    *target = i;
    GYRE_STORE(made->strong, target);
    GYRE_STORE(holders[i], made);
    if (!watched) continue;
    GYRE_STORE(made->weak, target);
    gyre_add_finalizer(target, count_finalized, nullptr);
  }
  for (long i = 1; i < count; i += 2) GYRE_STORE(GYRE_LOAD(holders[i])->strong, nullptr);
  time_steps_beside(make_garbage, collect_and_finalize);
  uint64_t sum = 0, cleared = 0;
  for (long i = 0; i < count; i++) {
    holder *each = GYRE_LOAD(holders[i]);
    long *target = watched ? GYRE_LOAD(each->weak) : GYRE_LOAD(each->strong);
    cleared += !target;
    if (i % 2 == 0) sum = mix(sum, *target);
  }
  report("cleared", cleared);
  report("finalized", finalized);
  return sum;
}

static uint64_t with_weak(long count, [[maybe_unused]] int threads) {
  return collect_half(count, true);
}

static uint64_t without_weak(long count, [[maybe_unused]] int threads) {
  return collect_half(count, false);
}

#define COUNTS .part = "latency", .unit = "objects", .sizes = {10000, 0, 1000000}
WORKLOAD(with_weak, .name = "with-weak", COUNTS)
WORKLOAD(without_weak, .name = "without-weak", COUNTS)
