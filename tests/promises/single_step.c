// A whole cycle between any two instructions of an allocation, a store and a load.

#include <errno.h>
#include <signal.h>

#include "arch/test_support.h"
#include "tests/promises/collector_thread.h"

enum { EVERY_STEP = -1 };
static volatile long steps, chosen_step;

// In a slow path, the cycle has to wait for this thread, so this thread must not wait for it.
static void on_step(int signal) {
  (void)signal;
  if (steps++ != chosen_step && chosen_step != EVERY_STEP) return;
  int saved_errno = errno;
  if (collection_is_pending()) {
    nap(50);
  } else {
    request_collection();
    while (collection_is_pending() && !gyre_get_context()->attention) nap(50);
  }
  errno = saved_errno;
}

// Several side bytes, so that a handshake can find them half written.
typedef struct {
  cell_field first;
  long data[11];
  cell_field last;
} wide;
GYRE_LAYOUT(wide, first, last);

static GYRE_FIELD(wide) published;

// The list's only reference goes from `root` through a register and a new object to `published`.
// With no collection, all but the slow part are inline paths.
static __attribute__((noinline)) void operate(bool steps_slow_part) {
  gyre_test_single_step(true);
  cell *list = GYRE_LOAD(root);
  wide *holder = GYRE_NEW(wide);
  GYRE_STORE(holder->first, list);
  gyre_test_single_step(steps_slow_part || steps <= chosen_step);
  cell *extra = GYRE_NEW_FLEX(cell, 40);
  extra->value = 1;
  GYRE_STORE(holder->last, extra);
  gyre_test_single_step(steps_slow_part);
  GYRE_STORE(root, NULL);
  GYRE_STORE(published, holder);
  gyre_test_single_step(false);
}

static void check_published(void) {
  test_churn(256 * KIB);
  wide *holder = GYRE_LOAD(published);
  check_list(GYRE_LOAD(holder->last), 1);
  check_list(GYRE_LOAD(holder->first), 3);
  CHECK(is_filled(holder->data, 0, sizeof holder->data));
}

static void start_stepping(void) {
  if (!gyre_test_can_single_step() || is_emulated()) skip_case();
  signal(SIGTRAP, on_step);
  start_collector(NULL);
  test_collect();
}

static void operate_and_check(bool steps_slow_part) {
  plant_list(3);
  for (gyre_context *context = gyre_get_context(); context->limit - context->bump < 512;) {
    gyre_keep_alive(gyre_alloc_bytes(1));  // Until the inline path has room.
  }
  test_scrub_stack();
  steps = 0;
  operate(steps_slow_part);
  await_collection();
  elsewhere(check_published);
  test_collect();
  elsewhere(check_published);
}

// A cycle promotes what the thread holds, and so changes the path after it: hence one cycle a run.
// GYRE_VERIFY would send every store to the slow path.
CASE(SingleStep, ACycleAtAnyOneInstructionLosesNothing, ALL_PLANS) {
  if (test_is_under_asan()) skip_case();  // The time goes with the square of the instructions.
  start_stepping();
  do {
    operate_and_check(false);
  } while (++chosen_step < steps);
  CHECK_THAT(steps, >, 50);
  CHECK(test_plan() == GYRE_PLAN_CONSERVATIVE || test_stats().objects_moved);
}

CASE(SingleStep, ACycleAtEveryInstructionLosesNothing, ALL_PLANS | VERIFIED) {
  start_stepping();
  chosen_step = EVERY_STEP;
  operate_and_check(true);
  CHECK_THAT(test_stats().cycles, >, 30);
}
