#ifndef GYRE_TESTS_MONITORING_GROWTH_H_
#define GYRE_TESTS_MONITORING_GROWTH_H_

#include "tests/api/fixtures.h"

// Makes garbage that is old under every plan, until that has caused a cycle.
static inline void grow_until_a_cycle(void) {
  for (uint64_t cycles = test_stats().cycles; test_stats().cycles == cycles;) {
    cell *list = new_list(16000);
    gyre_collect_local();
    gyre_keep_alive(list);
  }
}

#endif  // GYRE_TESTS_MONITORING_GROWTH_H_
