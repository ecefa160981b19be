// fork, posix_spawn, exit and asynchronous I/O.

#include <aio.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/process/workload.h"

static atomic_bool stopping;

static void *work_until_stopped(void *unused) {
  while (!stopping) work_a_little();
  return unused;
}

static void go_on_in_child(void) {
  check_all_lists();
  collect_until_moved();
}

SCENARIO(Fork, BothSidesGoOn) {
  skip_if_emulated("QEMU cannot start a thread in the child of a process that has several");
  skip_under_asan("a child may inherit its allocator locked");
  start_workload();
  pthread_t other = start_thread(work_until_stopped, nullptr);
  uint64_t random = 1;
  for (int round = 0; round < 10; round++) {
    for (uint64_t i = test_random(&random) % 200; i; i--) work_a_little();
    CHECK(await_child(start_child(go_on_in_child)) == 0);
  }
  work_until_fault();
  stopping = true;
  join_thread(other);
}

static void allocate_in_child(void) {
  work_a_little();
  check_all_lists();
}

static GYRE_WEAK_FIELD(node) timers_value;

static void never_notified(union sigval value) { CHECK(!value.sival_ptr); }

static void make_timer(void *timer) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = never_notified};
  GYRE_STORE(timers_value, (node *)(event.sigev_value.sival_ptr = new_list()));
  CHECK(!timer_create(CLOCK_MONOTONIC, &event, timer));
}

static void expect_value_to_die(void) {
  gyre_collect();
  CHECK(!GYRE_LOAD(timers_value));
}

SCENARIO(Fork, TheChildHasNoTimersToKeepValuesFor) {
  skip_if_emulated("QEMU cannot start a thread in the child of a process that has several");
  skip_under_asan("a child may inherit its allocator locked");
  timer_t timer;
  test_run_and_forget(make_timer, &timer);
  CHECK(await_child(start_child(expect_value_to_die)) == 0);
  gyre_collect();
  check_list(GYRE_LOAD(timers_value));
}

SCENARIO(Fork, TheChildHasTheWholeHeap) {
  skip_under_asan("a child may inherit its allocator locked");
  start_workload();
  start_thread(work_until_stopped, nullptr);
  for (int round = 0; round < 4; round++) {
    work_until_moved();
    CHECK(await_child(start_child(allocate_in_child)) == 0);
  }
}

static atomic_bool file_is_locked, flush_has_begun;
static GYRE_FIELD(node) kept;

static void *retain_with_file_locked(void *file) {
  flockfile(file);
  file_is_locked = true;
  for (uint64_t end = test_now() + 300000000; test_now() < end;) {
    gyre_release(gyre_retain(GYRE_LOAD(kept)));
  }
  gyre_collect();
  funlockfile(file);
  return nullptr;
}

static ssize_t note_flush(void *, [[maybe_unused]] const char *bytes, size_t count) {
  flush_has_begun = true;
  return (ssize_t)count;
}

// The newest file is flushed first.
static void *flush_all(void *unused) {
  CHECK(fputc('x', fopencookie(nullptr, "w", (cookie_io_functions_t){.write = note_flush})) == 'x');
  CHECK(!fflush(nullptr));
  return unused;
}

// fork needs the list of files, which fflush holds while it waits for the locked one.
SCENARIO(Fork, WaitsForAThreadThatUsesGyreWithAFileLocked) {
  skip_under_asan("a child may inherit its allocator locked");
  GYRE_STORE(kept, new_list());
  pthread_t locker = start_thread(retain_with_file_locked, tmpfile());
  while (!file_is_locked) sched_yield();
  pthread_t flusher = start_thread(flush_all, nullptr);
  while (!flush_has_begun) sched_yield();
  pid_t child = fork();
  check_list(GYRE_LOAD(kept));
  if (!child) _exit(fflush(nullptr));
  CHECK(await_child(child) == 0);
  join_thread(locker);
  join_thread(flusher);
}

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool log_is_locked, log_is_wanted;

static void lock_log(void) {
  log_is_wanted = true;
  pthread_mutex_lock(&log_lock);
}

static void unlock_log(void) {
  log_is_wanted = false;
  pthread_mutex_unlock(&log_lock);
}

// As a library that is loaded before Gyre does.
__attribute__((constructor(101))) static void guard_log(void) {
  pthread_atfork(lock_log, unlock_log, unlock_log);
}

static void *open_log_during_fork(void *unused) {
  pthread_mutex_lock(&log_lock);
  log_is_locked = true;
  while (!log_is_wanted) sched_yield();
  FILE *file = tmpfile();
  CHECK(file && !fclose(file));
  pthread_mutex_unlock(&log_lock);
  return unused;
}

SCENARIO(Fork, AnEarlierHandlerMayWaitForAThreadThatOpensAFile) {
  skip_under_asan("a child may inherit its allocator locked");
  GYRE_STORE(kept, new_list());
  pthread_t logger = start_thread(open_log_during_fork, nullptr);
  while (!log_is_locked) sched_yield();
  pid_t child = fork();
  check_list(GYRE_LOAD(kept));
  if (!child) _exit(0);
  CHECK(await_child(child) == 0);
  join_thread(logger);
}

SCENARIO(Processes, Spawn) {
  start_workload();
  for (int round = 0; round < 4; round++) {
    char *command = strcpy(gyre_alloc_bytes(8), "exit 7");
    pid_t child;
    CHECK(!posix_spawn(&child, "/bin/sh", nullptr, nullptr,
                       (char *[]){"sh", "-c", command, nullptr}, environ));
    work_until_moved();
    CHECK(await_child(child) == 7);
  }
}

static void exit_in_mid_cycle(void) {
  start_workload();
  start_thread(work_until_stopped, nullptr);
  atexit(check_all_lists);
  work_until_fault();
  exit(3);
}

SCENARIO(Processes, ExitInMidCycle) {
  for (int round = 0; round < 3; round++) CHECK(await_child(start_child(exit_in_mid_cycle)) == 3);
}

static void start_reading(void *request) {
  ((struct aiocb *)request)->aio_buf = gyre_retain(gyre_alloc_bytes(4));
  test_litter(4096);
  CHECK(!aio_read(request));
}

SCENARIO(Blocked, AsynchronousReadIntoARetainedObject) {
  start_workload();
  int ends[2];
  CHECK(!pipe(ends));
  struct aiocb *request = calloc(1, sizeof *request);
  *request = (struct aiocb){.aio_fildes = ends[0], .aio_nbytes = 4};
  test_run_and_forget(start_reading, request);
  work_until_fault();
  CHECK(write(ends[1], "abcd", 4) == 4);
  while (aio_error(request) == EINPROGRESS) work_a_little();
  CHECK(aio_return(request) == 4 && !memcmp((void *)request->aio_buf, "abcd", 4));
  gyre_release((void *)request->aio_buf);
}
