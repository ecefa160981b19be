// Snapshots beside a thread that prints backtraces, since both use libunwind.

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

#include "tests/snapshot/subject.h"

static thread_local bool lingers;
static atomic_long unlocks;
static atomic_bool stopping;

// So that a stop nearly always finds that thread with a lock in hand.
int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  static int (*_Atomic real)(pthread_mutex_t *);
  if (!real) real = (int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_mutex_unlock");
  unlocks += lingers;
  for (uint64_t end = lingers ? test_now() + 500000 : 0; end && test_now() < end;) {
  }
  return real(mutex);
}

static void *warn_until_stopped(void *unused) {
  static int no_object;
  lingers = true;
  while (!stopping) gyre_release(&no_object);
  return unused;
}

void scene_of_backtraces(long snapshots) {
  pthread_t warner;
  CHECK(!gyre_thread_create(&warner, nullptr, warn_until_stopped, nullptr));
  while (snapshots--) {
    for (long before = unlocks; unlocks < before + snapshots;) sched_yield();
    CHECK(gyre_write_snapshot("backtraces.heap") == 0);
  }
  stopping = true;
  CHECK(!pthread_join(warner, nullptr));
}
