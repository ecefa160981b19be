// The attached threads.

#ifndef GYRE_CORE_THREADS_REGISTRY_H_
#define GYRE_CORE_THREADS_REGISTRY_H_

#include "core/base/lock.h"
#include "core/threads/thread.h"

// The lock is held for the whole of a handshake, so a thread waits for it with handshakes allowed.
typedef struct {
  gyre_lock lock;
  gyre_thread *first;
  size_t count;
  unsigned conditions;  // What each thread has after the latest handshake.
  uint32_t epoch;
} gyre_registry;

extern gyre_registry gyre_threads;

#define FOR_EACH_THREAD(thread) \
  for (gyre_thread *thread = gyre_threads.first; thread; (thread) = (thread)->next)

// Attaches this thread, if it is not, without starting Gyre. With no memory for that, the first is
// fatal and the second returns NULL.
gyre_thread *gyre_attach(void);
gyre_thread *gyre_try_attach(void);

// An unattached thread's ring cursor points here, at memory that cannot be written.
bool gyre_is_unattached_ring(uintptr_t address);

// Takes a thread that has been retired off the list. The caller holds the lock.
void gyre_forget_thread(gyre_thread *thread);

#endif  // GYRE_CORE_THREADS_REGISTRY_H_
