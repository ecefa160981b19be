// Once the marker has seen a thread's stack, all that the thread can reach is sure to be marked, so
// its new objects need only a mark of their own. The room for them gets it in advance, and to
// publish one then takes no atomic operation. Only a nursery's blocks have marks on free granules,
// since what a thread makes before it is scanned must be traced.

#ifndef GYRE_CORE_LOCAL_PREMARK_H_
#define GYRE_CORE_LOCAL_PREMARK_H_

#include "core/threads/thread.h"

// Marks the free granules of one of the thread's blocks, or takes NULL.
void gyre_premark(const gyre_thread *thread, gyre_block *block);

// Leaves the block with marks on global objects only.
void gyre_unmark_room(gyre_block *block);

#endif  // GYRE_CORE_LOCAL_PREMARK_H_
