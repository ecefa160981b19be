// A mutex that a long job can pass to whoever waits for it.
//
// A thread of the program takes Gyre's locks only while it holds off handshakes. So a stopped
// thread has none, and a handshake's handler may take them.

#ifndef GYRE_CORE_BASE_LOCK_H_
#define GYRE_CORE_BASE_LOCK_H_

#include <sched.h>

#include "core/base/base.h"

// All zero is unlocked.
typedef struct {
  pthread_mutex_t mutex;
  uint32_t waiters;
} gyre_lock;

GYRE_INLINE bool try_lock(gyre_lock *lock) { return pthread_mutex_trylock(&lock->mutex) == 0; }
GYRE_INLINE void unlock(gyre_lock *lock) { pthread_mutex_unlock(&lock->mutex); }

GYRE_INLINE void lock(gyre_lock *lock) {
  if (try_lock(lock)) return;
  FETCH_ADD(&lock->waiters, 1);
  pthread_mutex_lock(&lock->mutex);
  FETCH_SUB(&lock->waiters, 1);
}

// The id under which glibc records this thread as a mutex's owner. It is not always the kernel's:
// on 64 KiB pages, QEMU leaves a fork's child with its parent's.
GYRE_INLINE pid_t owner_id(void) {
  pthread_mutex_t probe = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_lock(&probe);
  pid_t id = probe.__data.__owner;
  pthread_mutex_unlock(&probe);
  pthread_mutex_destroy(&probe);
  return id;
}

// Lets a waiter in, and takes the lock again.
GYRE_INLINE void pass_lock(gyre_lock *held) {
  uint32_t waiters = LOAD(&held->waiters);
  if (!waiters) return;
  unlock(held);
  for (int turns = 0; turns < 1000 && LOAD(&held->waiters) >= waiters; turns++) sched_yield();
  lock(held);
}

#endif  // GYRE_CORE_BASE_LOCK_H_
