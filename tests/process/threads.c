// Threads that come and go in every way.

#include <aio.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <threads.h>
#include <ucontext.h>
#include <unistd.h>

#include "signals/handshake.h"
#include "tests/process/workload.h"

static atomic_int ready, finished;
static atomic_bool stopping;

static int work_briefly(void *) {
  read_a_list();
  node *held = new_list();
  work_until_moved();
  check_list(held);
  return ++finished;
}

static void on_notice(union sigval list) {
  work_briefly(nullptr);
  if (list.sival_ptr) check_list(list.sival_ptr);
  ready++;
}

static void make_timer(void *timer) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_notice};
  event.sigev_value.sival_ptr = new_list();
  CHECK(!timer_create(CLOCK_MONOTONIC, &event, timer));
}

// None of them passes through the wrapper of pthread_create.
SCENARIO(Threads, MadeByLibc) {
  start_workload();
  thrd_t thread;
  CHECK(thrd_create(&thread, work_briefly, nullptr) == thrd_success);
  CHECK(thrd_join(thread, nullptr) == thrd_success && finished == 1);
  timer_t timer;
  test_run_and_forget(make_timer, &timer);
  work_until_fault();
  CHECK(!timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, nullptr));
  while (ready < 1) work_a_little();
  CHECK(!timer_delete(timer));
  struct aiocb request = {.aio_fildes = STDOUT_FILENO, .aio_buf = ""};
  request.aio_sigevent.sigev_notify = SIGEV_THREAD;
  request.aio_sigevent.sigev_notify_function = on_notice;
  CHECK(!aio_write(&request));
  while (ready < 2) work_a_little();
}

static void *return_list(void *by_exit) {
  work_a_little();
  node *list = new_list();
  finished++;
  if (by_exit) pthread_exit(list);
  return list;
}

SCENARIO(Threads, ExitAndAreJoinedLateOrNever) {
  enum { COUNT = 24 };
  start_workload();
  pthread_t threads[COUNT];
  for (int i = 0; i < COUNT; i++) threads[i] = start_thread(return_list, i % 2 ? &ready : nullptr);
  while (finished < COUNT) work_a_little();
  work_until_fault();
  for (int i = 0; i < COUNT / 2; i++) check_list(join_thread(threads[i]));
  const struct timespec never = {.tv_sec = INT32_MAX * 2L};
  void *lists[3];
  CHECK(!pthread_timedjoin_np(threads[COUNT - 1], &lists[0], &never));
  CHECK(!pthread_clockjoin_np(threads[COUNT - 2], &lists[1], CLOCK_MONOTONIC, &never));
  while (pthread_tryjoin_np(threads[COUNT - 3], &lists[2])) work_a_little();
  CHECK(!pthread_detach(threads[COUNT - 4]));
  work_until_moved();
  for (int i = 0; i < 3; i++) check_list(lists[i]);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void clean_up(void *held) {
  node *fresh = new_list();
  work_until_moved();
  check_list(held);
  check_list(fresh);
  finished++;
}

static void unlock_mutex(void *locked) { pthread_mutex_unlock(locked); }

static void *wait_until_cancelled(void *way) {
  pthread_cleanup_push(clean_up, new_list());
  ready++;
  if ((uintptr_t)way == 0) pause();
  if ((uintptr_t)way == 1) sleep(1000);
  while ((uintptr_t)way == 2) work_a_little(), pthread_testcancel();
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(unlock_mutex, &mutex);
  while (!stopping) pthread_cond_wait(&condition, &mutex);
  pthread_cleanup_pop(1);
  pthread_cleanup_pop(0);
  return nullptr;
}

SCENARIO(Threads, AreCancelled) {
  start_workload();
  for (int way = 0; way < 4; way++) {
    pthread_t thread = start_thread(wait_until_cancelled, (void *)(uintptr_t)way);
    while (ready <= way) work_a_little();
    work_until_moved();
    pthread_cancel(thread);
    CHECK(join_thread(thread) == PTHREAD_CANCELED && finished == way + 1);
  }
  work_until_fault();
}

static void *hold_and_wait(void *unused) {
  node *held = new_list();
  pthread_mutex_lock(&mutex);
  ready++;
  while (!stopping) pthread_cond_wait(&condition, &mutex);
  pthread_mutex_unlock(&mutex);
  check_list(held);
  return unused;
}

SCENARIO(Threads, ThousandsWaitUndisturbed) {
  static pthread_t threads[2000];
  const int count = is_emulated() ? 200 : 2000;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, MIB / 4);
  for (int i = 0; i < count; i++)
    CHECK(!pthread_create(&threads[i], &small, hold_and_wait, nullptr));
  while (ready < count) usleep(1000);
  collect_until_moved();
  long before = times_woken();
  gyre_collect();
  CHECK(times_woken() - before < count);  // Signals would wake each of them several times.
  pthread_mutex_lock(&mutex);
  stopping = true;
  pthread_mutex_unlock(&mutex);
  pthread_cond_broadcast(&condition);
  for (int i = 0; i < count; i++) join_thread(threads[i]);
}

static void *stay_busy(void *unused) {
  work_a_little();
  ready++;
  while (!stopping) read_a_list();
  return unused;
}

SCENARIO(Threads, SixteenBusyOnOneCore) {
  confine_to_one_core();
  build_lists();
  pthread_t threads[16];
  for (int i = 0; i < 16; i++) threads[i] = start_thread(stay_busy, nullptr);
  while (ready < 16) usleep(1000);
  collect_until_moved();
  stopping = true;
  for (int i = 0; i < 16; i++) join_thread(threads[i]);
}

static void *read_until_closed(void *file) {
  gyre_thread_attach();
  ready++;
  CHECK(read(*(int *)file, &(char){}, 1) == 0);
  return nullptr;
}

static void *spin(void *unused) {
  gyre_thread_attach();
  ready++;
  while (!stopping) continue;
  return unused;
}

// Otherwise the one active thread of a server would give most of its time to marking.
SCENARIO(Threads, ThatWaitInReadAreNotTakenForBusy) {
  enum { READERS = 6 };
  int ends[2];
  CHECK(!pipe(ends));
  pthread_t spinner = start_thread(spin, nullptr), readers[READERS];
  for (int i = 0; i < READERS; i++) readers[i] = start_thread(read_until_closed, ends);
  while (ready <= READERS) usleep(1000);
  do {
    usleep(20000);
    gyre_collect();
  } while (gyre_busy_threads() != 1);
  CHECK(gyre_running_threads() > READERS);
  stopping = true;
  close(ends[1]);
  join_thread(spinner);
  for (int i = 0; i < READERS; i++) join_thread(readers[i]);
}

static jmp_buf landing;

static void descend_and_jump(int depth) {
  node *held = new_list();
  if (depth) descend_and_jump(depth - 1);
  if (!stopping) longjmp(landing, 1);
  check_list(held);
}

SCENARIO(Threads, LongjmpAcrossFrames) {
  start_workload();
  node *volatile held = new_list();
  for (uint64_t before = test_stats().batches_moved; test_stats().batches_moved < before + 3;) {
    if (!setjmp(landing)) descend_and_jump(4);
    work_a_little();
    check_list(held);
  }
}

static pthread_key_t keys[40];  // More than fit in glibc's thread descriptor.

static __attribute__((noinline)) void fill_keys(void) {
  for (int i = 0; i < 40; i++) pthread_setspecific(keys[i], new_list());
}

static void check_at_exit(void *list) {
  check_list(list);
  finished++;
}

static void *hold_in_keys(void *unused) {
  fill_keys();
  test_scrub_stack();
  gyre_collect_local();
  test_churn(2 * MIB);
  work_until_fault();
  for (int i = 0; i < 40; i++) check_list(pthread_getspecific(keys[i]));
  return unused;
}

SCENARIO(Threads, SolePointersInKeys) {
  start_workload();
  for (int i = 0; i < 40; i++) CHECK(!pthread_key_create(&keys[i], check_at_exit));
  hold_in_keys(nullptr);
  join_thread(start_thread(hold_in_keys, nullptr));
  CHECK(finished == 40);
}

FATAL_CASE(Threads, AnUnknownStackIsReported, INHERITED_PLAN, SIGABRT,
           "on a stack that Gyre does not know") {
  build_lists();
  ucontext_t fibre, home;
  getcontext(&fibre);
  fibre.uc_stack = (stack_t){.ss_sp = malloc(MIB), .ss_size = MIB};
  fibre.uc_link = &home;
  makecontext(&fibre, gyre_collect, 0);
  swapcontext(&home, &fibre);
}
