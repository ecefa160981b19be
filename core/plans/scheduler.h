// Who collects, and when. One thread at a time is the collector: the background thread, or a thread
// of the program that needs a collection done.

#ifndef GYRE_CORE_PLANS_SCHEDULER_H_
#define GYRE_CORE_PLANS_SCHEDULER_H_

#include "core/base/lock.h"

extern gyre_lock gyre_collector_lock;

// Another cycle is waiting, and matters more than the rest of this one's compaction.
extern bool gyre_compaction_should_yield;

// Waits for its turn, and runs `job` with the calling thread blocked.
void gyre_run_as_collector(void (*job)(void *), void *argument);

// Has the background thread run a cycle.
void gyre_request_cycle(void);

void gyre_reset_scheduler_after_fork(void);

#endif  // GYRE_CORE_PLANS_SCHEDULER_H_
