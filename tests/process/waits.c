// Waits that a signal would not harm. Gyre must still leave a thread in one asleep.

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <threads.h>
#include <unistd.h>

#include "tests/process/workload.h"

enum { CYCLES = 20 };

static const struct timespec never = {.tv_sec = INT32_MAX * 2L};
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static mtx_t c11_mutex;
static cnd_t c11_condition;
static sem_t semaphore;
static atomic_bool released;
static atomic_int waiting;

typedef enum { COND, TIMED, CLOCKED, C11, C11_TIMED, BARRIER, SEMAPHORE, SIGNAL, WAYS } way;

static void wait_on_condition(way how) {
  pthread_mutex_lock(&mutex);
  while (!released) {
    CHECK(!(how == COND    ? pthread_cond_wait(&condition, &mutex)
            : how == TIMED ? pthread_cond_timedwait(&condition, &mutex, &never)
                           : pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &never)));
  }
  pthread_mutex_unlock(&mutex);
}

static void wait_on_c11_condition(way how) {
  mtx_lock(&c11_mutex);
  while (!released) {
    CHECK(thrd_success == (how == C11 ? cnd_wait(&c11_condition, &c11_mutex)
                                      : cnd_timedwait(&c11_condition, &c11_mutex, &never)));
  }
  mtx_unlock(&c11_mutex);
}

static long own_sleeps(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

static sigset_t user_signal;

static void *wait_undisturbed(void *argument) {
  const way how = (way)(uintptr_t)argument;
  node *held = new_list();
  long before = own_sleeps();
  waiting++;
  if (how <= CLOCKED) wait_on_condition(how);
  if (how == C11 || how == C11_TIMED) wait_on_c11_condition(how);
  if (how == BARRIER) pthread_barrier_wait(&barrier);
  if (how == SEMAPHORE) CHECK(!sem_wait(&semaphore));
  if (how == SIGNAL) CHECK(!sigwait(&user_signal, &(int){}));
  CHECK(released);
  // Each cycle has five handshakes or more. QEMU's own locks put a thread to sleep too.
  CHECK_THAT(own_sleeps() - before, <, 3 * CYCLES);
  check_list(held);
  return nullptr;
}

SCENARIO(Waits, AreNotWoken) {
  sigaddset(&user_signal, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &user_signal, nullptr);
  pthread_barrier_init(&barrier, nullptr, 2);
  mtx_init(&c11_mutex, mtx_plain);
  cnd_init(&c11_condition);
  sem_init(&semaphore, 0, 0);
  pthread_t threads[WAYS];
  for (uintptr_t how = 0; how < WAYS; how++)
    threads[how] = start_thread(wait_undisturbed, (void *)how);
  while (waiting < WAYS) usleep(1000);
  collect_until_moved();
  for (int i = 0; i < CYCLES; i++) gyre_collect();
  pthread_mutex_lock(&mutex);
  mtx_lock(&c11_mutex);
  released = true;
  mtx_unlock(&c11_mutex);
  pthread_mutex_unlock(&mutex);
  pthread_cond_broadcast(&condition);
  cnd_broadcast(&c11_condition);
  pthread_barrier_wait(&barrier);
  sem_post(&semaphore);
  pthread_kill(threads[SIGNAL], SIGUSR1);
  for (int how = 0; how < WAYS; how++) join_thread(threads[how]);
}
