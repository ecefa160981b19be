// A whole cycle, or the start of one, between any two instructions of an allocation, a store and a
// load.

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>

#include "arch/test_support.h"
#include "tests/promises/collector_thread.h"

enum { EVERY_STEP = -1 };
static volatile long steps, chosen_step;
static atomic_bool cycle_is_held;

static thread_local bool is_stepping;

GYRE_INLINE void set_stepping(bool on) { gyre_test_single_step(is_stepping = on); }

// A trap kills a thread that has blocked it, as one does that answers a handshake on leaving a slow
// path. The linker sends Gyre through here, and the stepping pauses.
sigset_t __real_gyre_block_signals(void);
sigset_t __wrap_gyre_block_signals(void);
sigset_t __wrap_gyre_block_signals(void) {
  gyre_test_single_step(false);
  return __real_gyre_block_signals();
}

int __real_gyre_set_signal_mask(int how, const sigset_t *mask, sigset_t *old);
int __wrap_gyre_set_signal_mask(int how, const sigset_t *mask, sigset_t *old);
int __wrap_gyre_set_signal_mask(int how, const sigset_t *mask, sigset_t *old) {
  int result = __real_gyre_set_signal_mask(how, mask, old);
  if (is_stepping && how == SIG_SETMASK && !sigismember(mask, SIGTRAP)) gyre_test_single_step(true);
  return result;
}

// In a slow path, the cycle has to wait for this thread, so this thread must not wait for it.
static void on_step(int) {
  if (steps++ != chosen_step && chosen_step != EVERY_STEP) return;
  int saved_errno = errno;
  if (collection_is_pending()) {
    nap(50);
  } else {
    request_collection();
    while (collection_is_pending() && !gyre_get_context()->attention && !cycle_is_held) nap(50);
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
  set_stepping(true);
  cell *list = GYRE_LOAD(root);
  wide *holder = GYRE_NEW(wide);
  GYRE_STORE(holder->first, list);
  set_stepping(steps_slow_part || steps <= chosen_step);
  cell *extra = GYRE_NEW_FLEX(cell, 40);
  extra->value = 1;
  GYRE_STORE(holder->last, extra);
  set_stepping(steps_slow_part);
  GYRE_STORE(root, nullptr);
  GYRE_STORE(published, holder);
  set_stepping(false);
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
  start_collector(nullptr);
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

static __attribute__((noinline)) void step_through_store(cell *holder, cell *value) {
  set_stepping(true);
  GYRE_STORE(holder->next, value);
  set_stepping(false);
}

static __attribute__((noinline)) cell *cut_off_tail(cell *list) {
  cell *tail = GYRE_LOAD(list->next);
  GYRE_STORE(list->next, nullptr);
  return tail;
}

static void check_root(void) {
  test_churn(256 * KIB);
  check_list(GYRE_LOAD(root), 3);
}

CASE(SingleStep, ACycleAtAnyInstructionOfAStoreAmongOldObjectsLosesNothing, MOVING_PLANS) {
  if (test_is_under_asan()) skip_case();
  start_stepping();
  do {
    plant_list(3);
    gyre_collect_local();
    test_scrub_stack();
    steps = 0;
    step_through_store(GYRE_LOAD(root), cut_off_tail(GYRE_LOAD(root)));
    await_collection();
    elsewhere(check_root);
  } while (++chosen_step < steps);
  CHECK_THAT(steps, >, 20);
}

// The tail lies amid garbage, where no stale address of a block or of its neighbour keeps it.
static void make_list(void) {
  gyre_keep_alive(gyre_alloc_bytes(200));
  cell *tail = new_cell(1);
  gyre_keep_alive(gyre_alloc_bytes(200));
  cell *head = new_cell(2);
  GYRE_STORE(head->next, tail);
  GYRE_STORE(root, head);
}

// This thread first enters Gyre while the heap is still empty.
CASE(SingleStep, AThreadThatNeverAllocatesStoresAmongOldObjectsInline, MOVING_PLANS) {
  enum { MOST_INLINE_STEPS = 80 };
  if (test_is_under_asan()) skip_case();
  start_stepping();
  chosen_step = LONG_MAX;
  elsewhere(make_list);
  gyre_collect_local();
  GYRE_STORE(GYRE_LOAD(root)->next, nullptr);
  step_through_store(GYRE_LOAD(root), nullptr);
  CHECK_THAT(steps, <, MOST_INLINE_STEPS);
}

enum { HANDSHAKES_BEFORE_SCAN = 2 };
static atomic_int bystanders;

static void stand_by_for(int handshakes) {
  block_handshakes();
  bystanders++;
  while (handshakes--) answer_handshake();
}

static atomic_bool has_stored;

// Nothing is traced until every thread has been scanned.
static void *hold_back_tracing(void *unused) {
  stand_by_for(HANDSHAKES_BEFORE_SCAN);
  while (!has_stored || !cycle_is_held) nap(50);
  unblock_handshakes();
  return unused;
}

static void *load_once_scanned(void *unused) {
  stand_by_for(HANDSHAKES_BEFORE_SCAN + 1);
  cell *tail = GYRE_LOAD(GYRE_LOAD(root)->next);
  cycle_is_held = true;
  unblock_handshakes();
  await_collection();
  gyre_release(gyre_retain(tail));  // Which warns if it has been freed.
  return unused;
}

// What the store overwrites is then on a stack that has been scanned, and nowhere else.
CASE(SingleStep, MarkingThatStartsAtAnyInstructionOfAStoreSeesWhatItOverwrites, CONCURRENT) {
  if (test_is_under_asan()) skip_case();
  start_stepping();
  do {
    elsewhere(make_list);
    pthread_t holder, loader;
    steps = 0;
    bystanders = 0;
    has_stored = cycle_is_held = false;
    CHECK(!gyre_thread_create(&holder, nullptr, hold_back_tracing, nullptr));
    CHECK(!gyre_thread_create(&loader, nullptr, load_once_scanned, nullptr));
    while (bystanders < 2) nap(50);
    test_scrub_stack();
    step_through_store(GYRE_LOAD(root), nullptr);
    if (steps <= chosen_step) request_collection();
    has_stored = true;
    pthread_join(holder, nullptr);
    pthread_join(loader, nullptr);
  } while (++chosen_step < steps);
  CHECK_THAT(steps, >, 20);
}
