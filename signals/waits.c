// Wrappers for the calls in which idle threads wait. A signal would do them no harm, but every
// handshake would wake them all.

#include <semaphore.h>
#include <threads.h>

#include "signals/wrap.h"

static void *libc_pthread_cond_wait, *libc_pthread_cond_timedwait;
#define CURRENT(name) ((typeof(name) *)gyre_find_version(&libc_##name, #name, "GLIBC_2.3.2"))

// At start-up, since a look-up waits for dlopen, whose constructors may wait for this thread.
__attribute__((constructor(101))) static void find_condition_waits(void) {
  (void)CURRENT(pthread_cond_wait);
  (void)CURRENT(pthread_cond_timedwait);
}

WRAP_CALL(int, pthread_cond_wait, CURRENT(pthread_cond_wait), (pthread_cond_t *, condition),
          (pthread_mutex_t *, mutex));
WRAP_CALL(int, pthread_cond_timedwait, CURRENT(pthread_cond_timedwait),
          (pthread_cond_t *, condition), (pthread_mutex_t *, mutex),
          (const struct timespec *, until));
WRAP(int, pthread_cond_clockwait, (pthread_cond_t *, condition), (pthread_mutex_t *, mutex),
     (clockid_t, clock), (const struct timespec *, until));
WRAP(int, cnd_wait, (cnd_t *, condition), (mtx_t *, mutex));
WRAP(int, cnd_timedwait, (cnd_t *, condition), (mtx_t *, mutex), (const struct timespec *, until));
WRAP(int, pthread_barrier_wait, (pthread_barrier_t *, barrier));
WRAP(int, sem_wait, (sem_t *, semaphore));
