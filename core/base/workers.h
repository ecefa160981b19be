// Threads that share a job of the collector's.

#ifndef GYRE_CORE_BASE_WORKERS_H_
#define GYRE_CORE_BASE_WORKERS_H_

#include "core/base/base.h"

// Runs `job(argument)` here, and on up to `count` - 1 workers that wake before this one is done.
// Returns when all are done. One thread at a time may call it.
void gyre_run_in_parallel(unsigned count, void (*job)(void *), void *argument);

// Starts workers until `count` threads can share a job, as far as the system lets it. It uses
// malloc, so call it before stopping the world.
void gyre_start_workers(unsigned count);

// Whether this is a worker, and the thread whose job it shares has the loader's lock.
bool gyre_works_for_loaders_holder(void);

void gyre_forget_workers_after_fork(void);

#endif  // GYRE_CORE_BASE_WORKERS_H_
