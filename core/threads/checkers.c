#include "core/threads/checkers.h"

#ifdef GYRE_CHECK_RACES

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/os.h"

void AnnotateIgnoreWritesBegin(const char *file, int line);  // Reads too.
void AnnotateIgnoreWritesEnd(const char *file, int line);

static THREAD_LOCAL int ignoring;
static pthread_key_t exit_key;

void gyre_ignore_races(void) {
  if (++ignoring == 1) AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}

void gyre_heed_races(void) {
  if (ignoring-- == 1) AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

// ThreadSanitizer gives a handler a count of its own, which starts at 0 and is dropped afterwards.
void gyre_ignore_races_in_handler(void) { AnnotateIgnoreWritesBegin(__FILE__, __LINE__); }

// It lets no thread end while it is ignored.
__attribute__((destructor)) static void stop_ignoring(void) {
  while (ignoring > 0) gyre_heed_races();
}

GYRE_API void _exit(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

// A thread detaches in the second round of destructors, and the sanitizer leaves it in the fourth.
static void on_thread_exit(void *round) {
  if ((uintptr_t)round < 3) {
    pthread_setspecific(exit_key, (char *)round + 1);
  } else {
    stop_ignoring();
  }
}

void gyre_ignore_races_for_life(void) {
  pthread_setspecific(exit_key, (void *)1);
  gyre_ignore_races();
}

__attribute__((constructor(101))) static void ignore_first_thread(void) {
  pthread_key_create(&exit_key, on_thread_exit);
  gyre_ignore_races_for_life();
}

// Its own version holds back a handshake's signal for as long as it waits.
GYRE_API int pthread_mutex_lock(pthread_mutex_t *mutex) {
  int error;
  while ((error = pthread_mutex_trylock(mutex)) == EBUSY) sched_yield();
  return error;
}

// It does not see this one take the lock, and would report the unlock. Gyre has but one clock.
GYRE_API int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t,
                                     const struct timespec *until) {
  int error;
  while ((error = pthread_mutex_trylock(mutex)) == EBUSY) {
    if (gyre_now() >= until->tv_sec * SECOND + until->tv_nsec) return ETIMEDOUT;
    sched_yield();
  }
  return error;
}

#endif  // GYRE_CHECK_RACES
