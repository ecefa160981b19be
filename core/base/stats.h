// Counters that any thread or handler may add to.

#ifndef GYRE_CORE_BASE_STATS_H_
#define GYRE_CORE_BASE_STATS_H_

#include "core/base/base.h"

extern gyre_stats gyre_counters;

#define COUNT(counter, amount) __atomic_fetch_add(&gyre_counters.counter, amount, __ATOMIC_RELAXED)

// A thread that Gyre has kept from its work since `start` goes back to it. Returns the length.
uint64_t gyre_end_pause(uint64_t start);

#endif  // GYRE_CORE_BASE_STATS_H_
