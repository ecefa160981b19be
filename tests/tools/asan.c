// A program that is built with AddressSanitizer, and runs with fake stacks on.

#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#include "tests/api/fixtures.h"

#define NOINLINE __attribute__((noinline))

enum { LENGTH = 10, SETTINGS = ALL_PLANS | VERIFIED | STRESSED };

static NOINLINE void fill(cell **variable) {
  *variable = new_list(LENGTH);
  watch(*variable);
}

static NOINLINE void check(cell **variable) { check_list(*variable, LENGTH); }

// During the call, the only pointer to a list is in a fake frame.
static NOINLINE void hold_a_list_during(void (*call)(void)) {
  cell *list;
  CHECK(__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), &list, nullptr, nullptr));
  fill(&list);
  test_scrub_stack();
  call();
  check(&list);
}

static void collect_everything(void) {
  gyre_collect_local();
  test_collect();
  test_churn(256 * KIB);
}

CASE(FakeFrames, AreRootsOfTheirOwnThread, SETTINGS) { hold_a_list_during(collect_everything); }

static void collect_elsewhere(void) { elsewhere(collect_everything); }

CASE(FakeFrames, AreRootsOfAnInterruptedThread, SETTINGS) { hold_a_list_during(collect_elsewhere); }

static void *collect_and_post(void *done) {
  collect_everything();
  sem_post(done);
  return nullptr;
}

static void block_for_a_collection(void) {
  static sem_t done;
  pthread_t thread;
  CHECK(!sem_init(&done, 0, 0) && !gyre_thread_create(&thread, nullptr, collect_and_post, &done));
  CHECK(!sem_wait(&done) && !pthread_join(thread, nullptr));
}

CASE(FakeFrames, AreRootsOfABlockedThread, SETTINGS) { hold_a_list_during(block_for_a_collection); }

// One fibre. If the sanitizer is told of the switches, it gives the fibre a fake stack of its own.
static struct {
  bool announced, finished;
  void (*body)(void);
  gyre_fibre *handle;
  ucontext_t context, caller;
  const void *caller_stack;
  size_t caller_bytes;
  char stack[512 * KIB];
} *fibre;

static void swap_in(void *) {
  static void *fake_stack;
  if (fibre->announced)
    __sanitizer_start_switch_fiber(&fake_stack, fibre->stack, sizeof fibre->stack);
  swapcontext(&fibre->caller, &fibre->context);
  if (fibre->announced) __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

static void arrive(void *fake_stack) {
  if (fibre->announced)
    __sanitizer_finish_switch_fiber(fake_stack, &fibre->caller_stack, &fibre->caller_bytes);
}

static void swap_out(void *) {
  static void *fake_stack;
  if (fibre->announced) {
    __sanitizer_start_switch_fiber(fibre->finished ? nullptr : &fake_stack, fibre->caller_stack,
                                   fibre->caller_bytes);
  }
  swapcontext(&fibre->context, &fibre->caller);
  arrive(fake_stack);
}

static void resume(void) { gyre_switch_fibre(fibre->handle, swap_in, nullptr); }
static void yield(void) { gyre_switch_fibre(nullptr, swap_out, nullptr); }

static void start(void) {
  arrive(nullptr);
  gyre_begin_fibre();
  fibre->body();
  fibre->finished = true;
  yield();
}

static void make_fibre(bool announced, void (*body)(void)) {
  CHECK((fibre = calloc(1, sizeof *fibre)));
  fibre->announced = announced;
  fibre->body = body;
  getcontext(&fibre->context);
  fibre->context.uc_stack = (stack_t){.ss_sp = fibre->stack, .ss_size = sizeof fibre->stack};
  makecontext(&fibre->context, start, 0);
  // The sanitizer's swapcontext would clear what it knows of the stack that this names.
  fibre->context.uc_stack = (stack_t){};
  fibre->handle = gyre_add_fibre(fibre->stack, sizeof fibre->stack);
}

#define FIBRE_CASES(name, body)                             \
  static void name(void);                                   \
  FIBRE_CASE(FakeFramesOfFibres, name, body, false)         \
  FIBRE_CASE(FakeFramesOfAnnouncedFibres, name, body, true) \
  static void name(void)
#define FIBRE_CASE(suite, name, body, announced)                        \
  FATAL_CASE(suite, name, SETTINGS, 0, "^[^\n]*swapcontext[^\n]*\n$") { \
    make_fibre(announced, body);                                        \
    name();                                                             \
  }

static void hold_and_collect(void) { hold_a_list_during(collect_everything); }
static void hold_and_yield(void) { hold_a_list_during(yield); }

FIBRE_CASES(AreRootsWhileItRuns, hold_and_collect) {
  resume();
  CHECK(fibre->finished);
}

FIBRE_CASES(AreRootsWhileItIsSuspended, hold_and_yield) {
  resume();
  collect_everything();
  resume();
  CHECK(fibre->finished);
}

FIBRE_CASES(LeaveThoseOfItsThreadRoots, collect_everything) {
  hold_a_list_during(resume);
  CHECK(fibre->finished);
}

static void collect_between_yields(void) {
  yield();
  collect_everything();
  yield();
}

static void hold_across_threads(void) { hold_a_list_during(collect_between_yields); }

static void collect_between_resumptions(void) {
  resume();
  collect_everything();
  resume();
}

FIBRE_CASES(AreRootsAfterItMigrates, hold_across_threads) {
  resume();
  elsewhere(collect_between_resumptions);
  CHECK(fibre->finished);
}

FIBRE_CASES(KeepNothingOnceItIsRemoved, hold_and_yield) {
  elsewhere(resume);  // That thread's fake stack goes with it.
  collect_everything();
  CHECK(!fibre->announced || watched_is_alive());
  gyre_remove_fibre(fibre->handle);
  collect_everything();
  CHECK(!watched_is_alive());
}

static void ignore_death(void *object, void *data) { (void)object, (void)data; }

static void give_away_memory(void) {
  static GYRE_FIELD(void *) owner;
  GYRE_STORE(owner, gyre_alloc_bytes(sizeof(void *)));
  *GYRE_LOAD(owner) = malloc(11);
  gyre_add_finalizer(GYRE_LOAD(owner), ignore_death, malloc(22));
}

// NOLINTNEXTLINE(clang-analyzer-unix.Malloc)
static void lose_memory(void) { gyre_keep_alive(malloc(33)); }

FATAL_CASE(Leaks, AreOnlyWhatNoObjectOrFinalizerHolds, ALL_PLANS, 0, " 33 byte.s. leaked in 1 ") {
  build_sparsely(give_away_memory);
  collect_and_move();
  CHECK(!__lsan_do_recoverable_leak_check());
  elsewhere(lose_memory);
  CHECK(__lsan_do_recoverable_leak_check());
}

FATAL_CASE(Faults, ReachTheSanitizerUnlessTheyAreTheBarriers, CONCURRENT, SIGABRT,
           "AddressSanitizer: SEGV on unknown address 0x0*100 ") {
  plant_list(LENGTH);
  make_stale(&root, move_target(&root));
  check_list(GYRE_LOAD(root), LENGTH);
  CHECK_EQUAL(test_stats().barrier_faults, 1);
  char *volatile wild = (char *)0x100;
  *wild = 0;
}
