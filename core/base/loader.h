// The dynamic loader's lock on its list of libraries, which keeps them mapped.
//
// dl_iterate_phdr holds it while it calls the program back, and the callback may wait for a
// collector that needs it. So a thread that waits for one of Gyre's lends it the lock.

#ifndef GYRE_CORE_BASE_LOADER_H_
#define GYRE_CORE_BASE_LOADER_H_

#include "core/base/lock.h"

// It nests. The second takes what the first returned.
bool gyre_lock_loader(void);
void gyre_unlock_loader(bool borrowed);
bool gyre_holds_loader(void);

// Each lends the loader's lock while it waits, if this thread has it. The first is for a thread in
// a blocking region, and the second makes one.
void gyre_lock_lending_loader(gyre_lock *wanted);
void gyre_wait_lending_loader(void (*wait)(void *), void *argument);

// pthread_create waits for dlopen and dlclose, and they for a callback, which may be waiting for
// this thread. So this gives up where that could be so. Returns whether there is a thread.
bool gyre_create_thread_unless_loader_is_stuck(pthread_t *thread, void *(*run)(void *),
                                               void *argument);

// For a process that is about to die. Takes it, by force if its holder does not let go soon.
void gyre_seize_loader(void);

// glibc leaves it locked in the child.
void gyre_reset_loader_after_fork(void);

#endif  // GYRE_CORE_BASE_LOADER_H_
