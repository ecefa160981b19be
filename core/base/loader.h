// The dynamic loader's lock on its list of libraries, which keeps them mapped.
//
// dl_iterate_phdr holds it while it calls the program back, and the callback may wait for a
// collector that needs it. So a thread that waits for the collector lends it the lock.

#ifndef GYRE_CORE_BASE_LOADER_H_
#define GYRE_CORE_BASE_LOADER_H_

#include "core/base/lock.h"

// It nests. The second takes what the first returned.
bool gyre_lock_loader(void);
void gyre_unlock_loader(bool borrowed);

// Takes `wanted`, and meanwhile lends the loader's lock if this thread has it. Signals are blocked.
void gyre_lock_lending_loader(gyre_lock *wanted);

// Whether a callback that is waiting for this thread, or is this thread, has the lock. Then no
// thread may be created: pthread_create waits for dlopen and dlclose, which wait for the callback.
bool gyre_loader_waits_for_me(void);

// glibc leaves it locked in the child.
void gyre_reset_loader_after_fork(void);

#endif  // GYRE_CORE_BASE_LOADER_H_
