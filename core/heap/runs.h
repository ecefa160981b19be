// Finding adjacent empty blocks, without searching the same holes again for each large object.

#ifndef GYRE_CORE_HEAP_RUNS_H_
#define GYRE_CORE_HEAP_RUNS_H_

#include "core/heap/heap.h"

void gyre_create_run_index(void);

// Follows each addition to a chunk's empty or returned blocks.
void gyre_reconsider_runs_in(size_t chunk);

// The number of the first block of the lowest run of `count` empty ones, or 0: block 0 is never
// used, so that the heap's base keeps nothing alive. Nothing is claimed.
size_t gyre_find_run(size_t count, bool with_returned);

#endif  // GYRE_CORE_HEAP_RUNS_H_
