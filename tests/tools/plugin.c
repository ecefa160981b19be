#include "tests/tools/plugin.h"

#include <time.h>

#include "tests/api/fixtures.h"

enum { LENGTH = 100 };

static void move_a_list(void) {
  plant_list(LENGTH);
  make_stale(&root, move_target(&root));
}

static void read_the_list(void) {
  uint64_t faults = test_stats().barrier_faults;
  check_list(GYRE_LOAD(root), LENGTH);
  CHECK_EQUAL(test_stats().barrier_faults, faults + 1);
}

static void *sleep_briefly(void *unused) {
  CHECK(!nanosleep(&(struct timespec){.tv_nsec = 5000000}, nullptr));
  return unused;
}

static void sleep_amid_cycles(bool in_blocking_region) {
  cell *list = new_list(LENGTH);
  test_start_collecting();
  for (uint64_t before = test_stats().cycles; test_stats().cycles < before + 10;)
    in_blocking_region ? gyre_call_blocking(sleep_briefly, nullptr) : sleep_briefly(nullptr);
  test_stop_collecting();
  test_churn(MIB);
  check_list(list, LENGTH);
}

GYRE_API const plugin_calls calls = {move_a_list, read_the_list, sleep_amid_cycles};
