// Counters that any thread or handler may add to.

#ifndef GYRE_CORE_BASE_STATS_H_
#define GYRE_CORE_BASE_STATS_H_

#include "core/base/base.h"

// Two lines, since processors fetch them in pairs.
#define OWN_CACHE_LINE alignas(128)

// The counters that the library itself reads, grouped by who writes them.
typedef struct {
  OWN_CACHE_LINE uint64_t heap_bytes;
  uint64_t returned_bytes;
  OWN_CACHE_LINE uint64_t started_at;
  uint64_t cycles, live_bytes, pinned_bytes;
  uint64_t local_collections;  // Those that stop the world.
  OWN_CACHE_LINE uint64_t fault_ns;
  OWN_CACHE_LINE uint64_t finalizers_run;
} gyre_shared_counters;

extern gyre_shared_counters gyre_counters;

#define COUNT(counter, amount) __atomic_fetch_add(&gyre_counters.counter, amount, __ATOMIC_RELAXED)

// The others are in a tally for each thread, and only gyre_get_stats sums them. A tally outlives
// its thread, and the next one adds to it, so the sum needs no lock and never goes back.
typedef struct {
  OWN_CACHE_LINE gyre_stats counts;
  unsigned users;
} gyre_tally;

extern THREAD_LOCAL gyre_tally *gyre_this_tally;

// Atomic, because handlers add too, and very many threads share tallies.
#define TALLY(counter, amount) \
  __atomic_fetch_add(&gyre_this_tally->counts.counter, amount, __ATOMIC_RELAXED)

// Under the registry's lock. The first is for the calling thread.
gyre_tally *gyre_take_tally(void);
void gyre_give_back_tally(gyre_tally *tally);

// The time, for a pause within which there may be others. Those are not counted again.
uint64_t gyre_begin_pause(void);

// A thread that Gyre has kept from its work since `start` goes back to it. Returns the length.
// `name` is a literal, for the trace.
uint64_t gyre_end_pause(const char *name, uint64_t start);

#endif  // GYRE_CORE_BASE_STATS_H_
