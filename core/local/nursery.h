// A nursery is the blocks that one thread allocates in. Global objects may lie among its local
// ones. The thread calls these inside Gyre, or the collector does while the thread is stopped.

#ifndef GYRE_CORE_LOCAL_NURSERY_H_
#define GYRE_CORE_LOCAL_NURSERY_H_

#include "core/threads/thread.h"

// Bytes that have become global, or are wasted among global objects, since Gyre started.
extern size_t gyre_growth;

// The last sweep left more room in holes than the heap is meant to grow by.
extern bool gyre_holes_abound;

// Moves a lane to the next hole of its block that takes `bytes`. Returns false if there is none,
// or if the nursery is due for collection.
bool gyre_next_hole(gyre_thread *thread, bool small, size_t bytes);

// Gives a lane without a block one. Returns false if there is no memory.
bool gyre_next_block(gyre_thread *thread, bool small, size_t bytes);

// Gives up both holes. Only for a thread that is in no inline allocation.
void gyre_close_lanes(gyre_thread *thread);

// The number of local objects that there can be before the nursery next takes a block.
size_t gyre_most_local_objects(const gyre_nursery *nursery);
bool gyre_reserve_worklist(gyre_nursery *nursery);

// Adds the thread's allocation to the statistics and to gyre_growth.
void gyre_count_allocation(gyre_thread *thread);

// Frees what is still local after a promotion, and sizes the next round. `root_bytes` is how much
// had to be read to find the survivors.
void gyre_sweep_nursery(gyre_thread *thread, size_t root_bytes);

// Frees the global objects in it that cycle `epoch` left unmarked.
void gyre_sweep_nursery_globals(gyre_thread *thread, uint32_t epoch);

// Gives back the blocks that a swept nursery is not allocating in.
void gyre_shrink_nursery(gyre_thread *thread);

// Empties the nursery of a thread that is going away. Its local objects go to `heir`, or are freed.
void gyre_dissolve_nursery(gyre_thread *thread, gyre_thread *heir);

#endif  // GYRE_CORE_LOCAL_NURSERY_H_
