// While the heap grows, a helper touches its next chunks first. The kernel may take milliseconds to
// find and clear a huge page, and the program would otherwise wait for that.

#ifndef GYRE_CORE_HEAP_PREFAULT_H_
#define GYRE_CORE_HEAP_PREFAULT_H_

#include "core/base/lock.h"

// For a thread that is about to take blocks, and holds nothing.
void gyre_prefault_if_needed(void);

// For the collector, which can afford to do the helper's job.
void gyre_prefault_unless_resident(void);

// Waits for the chunks that the helper has in hand. It takes no more until the heap grows again.
void gyre_stop_prefaulting(void);

// Held by whoever has chunks in hand.
extern gyre_lock gyre_prefault_lock;

void gyre_reset_prefaulting_after_fork(void);

#endif  // GYRE_CORE_HEAP_PREFAULT_H_
