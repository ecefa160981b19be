// Each call that Gyre makes for memory or for a thread fails in turn.

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/process/injection.h"
#include "tests/process/workload.h"

enum { NEVER_REACHED = 10 };

static void *return_argument(void *list) { return list; }
static void check_finalized(void *list, void *unused) { (void)unused, check_list(list); }

// Gyre wants a thread for a heap that grows, for one that is large, and for finalizers.
static void need_threads(void) {
  gyre_add_finalizer(new_list(), check_finalized, nullptr);
  static GYRE_FIELD(char) pieces[10000];
  for (int i = 0; i < 10000; i++) GYRE_STORE(pieces[i], (char *)gyre_alloc_bytes(4000));
  GYRE_CLEAR_FIELDS(pieces, 10000);
  pthread_t thread;
  int error = pthread_create(&thread, nullptr, return_argument, new_list());
  CHECK(!error || error == EAGAIN);
  if (!error) check_list(join_thread(thread));
}

static long call_to_fail, nth;

static void suffer(void) {
  build_lists();
  if (call_to_fail == SYS_clone) need_threads();
  for (int round = 0; round < 2; round++) {
    gyre_identity_hash(gyre_alloc_bytes(3 * MIB));
    gyre_collect();
    for (int i = 0; i < 32; i++) work_a_little();
  }
  stop_injecting();
  check_all_lists();
  if (!injected_failures()) _exit(NEVER_REACHED);
  collect_until_moved();
}

static int report[2];
static bool keeps_failing;

static void suffer_and_report(void) {
  dup2(report[1], STDERR_FILENO);
  inject_failure(call_to_fail, nth, keeps_failing);
  suffer();
}

// Returns how many runs ended with a report that memory was out. The rest went on, unharmed.
static int fail_each(long call) {
  int reports = 0;
  call_to_fail = call;
  for (nth = 1;; nth += is_emulated() ? 1 + nth / 2 : 1) {
    CHECK(!pipe(report));
    int outcome = await_child(start_child(suffer_and_report));
    char text[4096] = "";
    close(report[1]);
    CHECK(read(report[0], text, sizeof text - 1) >= 0 && !close(report[0]));
    if (outcome == NEVER_REACHED) return CHECK(nth > 1), reports;
    bool reported = outcome == -SIGABRT && strstr(text, "out of memory");
    if (outcome && !reported) fprintf(stderr, "call %ld: outcome %d\n%s", nth, outcome, text);
    CHECK(!outcome || reported);
    reports += reported;
  }
}

SCENARIO(Failures, OneMmap) { fail_each(SYS_mmap); }
SCENARIO(Failures, OneMprotect) { CHECK(fail_each(SYS_mprotect) == 0); }
SCENARIO(Failures, OneMremap) { CHECK(fail_each(SYS_mremap) == 0); }

SCENARIO(Failures, EveryMmapFromSomePointOn) {
  keeps_failing = true;
  CHECK(fail_each(SYS_mmap) > 0);
}

SCENARIO(Failures, EveryMprotectFromSomePointOn) {
  keeps_failing = true;
  CHECK(fail_each(SYS_mprotect) == 0);
}

SCENARIO(Failures, OneThread) { CHECK(fail_each(SYS_clone) == 0); }

SCENARIO(Failures, EveryThreadFromSomePointOn) {
  keeps_failing = true;
  CHECK(fail_each(SYS_clone) == 0);
}

SCENARIO(Failures, TheThreadThatTouchesNewMemoryIsTriedAgain) {
  skip_on_one_core();
  inject_failure(SYS_clone, 1, true);
  grow_heap(48 * MIB);
  CHECK_EQUAL(count_threads("gyre-prefault"), 0);
  stop_injecting();
  grow_heap(16 * MIB);
  CHECK_EQUAL(count_threads("gyre-prefault"), 1);
}

SCENARIO(Failures, NoThreadCanBeMade) {
  pthread_attr_t impossible;
  pthread_attr_init(&impossible);
  CHECK(!pthread_attr_setstacksize(&impossible, (size_t)1 << 60));
  CHECK(!pthread_setattr_default_np(&impossible));
  pthread_t thread;
  CHECK(pthread_create(&thread, nullptr, return_argument, new_list()) != 0);
  build_lists();
  while (test_stats().cycles < 2) test_litter(MIB);
  collect_until_moved();
}

static atomic_bool creating, world_has_stopped;

// As pthread_create does for a lock of malloc's, whose holder the stop is keeping.
static void outwait_a_stop(void) {
  for (creating = true; !world_has_stopped;) sched_yield();
}

static void *stop_the_world(void *unused) {
  while (!creating) usleep(100);
  CHECK(!gyre_write_snapshot("/dev/null"));
  world_has_stopped = true;
  return unused;
}

CASE(Failures, TheWorldStopsWhileAHelperIsSlowToStart, CONCURRENT) {
  pthread_t stopper = start_thread(stop_the_world, nullptr);
  before_next_thread(outwait_a_stop);
  while (!creating) test_litter(64 * 1024);
  join_thread(stopper);
}

static atomic_bool delayed, all_refused;
static atomic_long naps;

static void outwait_the_refusals(void) {
  for (delayed = true; !all_refused;) sched_yield();
}

// The end of a sleep wakes the collector's thread, with signals blocked.
static void *nap_and_be_late_to_wake_the_collector(void *unused) {
  new_list();  // Attaches it.
  before_blocking_signals(outwait_the_refusals);
  for (; !all_refused; naps++) usleep(1000);
  return unused;
}

static void let_a_nap_end(void) {
  for (long enough = naps + 2; !delayed && naps < enough;) sched_yield();
  if (!all_refused) before_next_thread(let_a_nap_end);
}

static void make_garbage_that_was_live(void *) {
  enum { PIECES = 2500 };
  static GYRE_FIELD(char) pieces[PIECES];
  for (int i = 0; i < PIECES; i++) GYRE_STORE(pieces[i], (char *)gyre_alloc_bytes(16000));
  GYRE_CLEAR_FIELDS(pieces, PIECES);
}

// The case ends by its alarm if the memory never goes back.
CASE(Failures, AnIdleHeapShrinksThoughItsWatcherWasWokenAndThenRefused, GENERATIONAL) {
  pthread_t napper = start_thread(nap_and_be_late_to_wake_the_collector, nullptr);
  while (!naps) sched_yield();
  inject_failure(SYS_clone, 1, true);
  before_next_thread(let_a_nap_end);
  make_garbage_that_was_live(nullptr);
  before_next_thread(nullptr);
  all_refused = true;
  join_thread(napper);
  stop_injecting();
  CHECK(injected_failures() && !count_threads("gyre-collector"));
  while (!count_threads("gyre-collector")) test_run_and_forget(make_garbage_that_was_live, nullptr);
  test_scrub_stack();
  while (test_stats().heap_bytes > 8 * MIB) usleep(100000);
}
