// Figures for monitoring.

#ifndef GYRE_STATISTICS_H_
#define GYRE_STATISTICS_H_

#include <gyre/runtime.h>

GYRE_BEGIN_DECLARATIONS

#define GYRE_PAUSE_BUCKETS 24

// A pause is any stretch for which Gyre keeps one thread from its work, apart from gyre_collect.
typedef struct gyre_stats {
  uint64_t elapsed_ns;  // Since Gyre started.
  uint64_t cycles;
  uint64_t local_collections;
  uint64_t live_bytes;    // As of the last cycle.
  uint64_t pinned_bytes;  // Of the blocks that pins kept the last cycle from moving.
  uint64_t heap_bytes;    // Memory held from the kernel for objects.
  uint64_t allocated_bytes;
  uint64_t promoted_bytes;  // Allocated, and not reclaimed while young.
  uint64_t returned_bytes;  // Given back to the kernel.
  uint64_t moved_bytes;
  uint64_t objects_moved;
  uint64_t batches_moved;
  uint64_t batches_skipped;
  uint64_t barrier_faults;
  uint64_t fault_ns;  // Spent in serving barrier faults.
  uint64_t finalizers_run;
  uint64_t zombies;
  uint64_t pauses;
  uint64_t total_pause_ns;  // Summed over the threads.
  uint64_t max_pause_ns;
  // Entry i counts the pauses under 2^i microseconds that no earlier one does. The last has no
  // limit.
  uint64_t pause_histogram[GYRE_PAUSE_BUCKETS];
} gyre_stats;

// Takes no lock, so any thread or signal handler may call it.
GYRE_API void gyre_get_stats(gyre_stats *stats) __attribute__((nonnull));

typedef struct gyre_rates {
  double allocation, promotion;  // Bytes a second.
} gyre_rates;

// The means between two readings. If `earlier` is NULL, since Gyre started.
GYRE_API gyre_rates gyre_rates_between(const gyre_stats *earlier, const gyre_stats *later);

// A length in nanoseconds that `fraction` of the pauses between two readings did not exceed: the
// limit of a bucket, or the longest pause if that is less. 0 if there were none.
GYRE_API uint64_t gyre_pause_quantile(const gyre_stats *earlier, const gyre_stats *later,
                                      double fraction);

typedef struct gyre_cycle_report {
  gyre_cycle_cause cause;
  uint64_t mark_ns, sweep_ns, compact_ns;
  gyre_rates rates;          // Since the end of the cycle before.
  gyre_stats before, after;  // The cycle's number is `after.cycles`.
} gyre_cycle_report;

// Runs soon after each cycle, in order, on a thread of its own that holds no lock and that nothing
// in Gyre waits for. It may print, call malloc, take the program's locks and use Gyre. If it falls
// GYRE_WAITING_REPORTS behind, it misses cycles, and their numbers show the gap.
typedef void gyre_cycle_callback(const gyre_cycle_report *report, void *data);

#define GYRE_WAITING_REPORTS 256

// Replaces the callback; NULL removes it. Unless it is called from the old one, it first waits for
// that to finish with its reports, so the caller must hold no lock that the old one takes.
GYRE_API void gyre_set_cycle_callback(gyre_cycle_callback *callback, void *data);

GYRE_END_DECLARATIONS

#endif  // GYRE_STATISTICS_H_
