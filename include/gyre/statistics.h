// Figures for monitoring.

#ifndef GYRE_STATISTICS_H_
#define GYRE_STATISTICS_H_

#include <gyre/ref.h>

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
GYRE_API void gyre_get_stats(gyre_stats *stats);

GYRE_END_DECLARATIONS

#endif  // GYRE_STATISTICS_H_
