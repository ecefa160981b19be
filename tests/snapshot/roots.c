// One object for each kind of root, whose type is named after it.

#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "tests/snapshot/subject.h"

typedef GYRE_FIELD(void) any_field;

static any_field lone_static, static_array[4], key_holder, ephemerons[3];
static GYRE_WEAK_FIELD(void) weak_static;
static thread_local void *volatile own_variable;

// No stack can be followed from a PLT stub, or from much of some ports' libc. So a thread says that
// it is ready only from where it will stay.
static volatile bool ready, done;

static void finalize(void *object, void *data) { (void)object, (void)data; }

static void make_shared_roots(void *range) {
  GYRE_STORE(lone_static, new_named("in_static"));
  GYRE_STORE(static_array[3], new_named("in_static_array"));
  GYRE_STORE(((any_field *)range)[2], new_named("in_range"));
  gyre_retain(gyre_retain(new_named("retained")));
  gyre_add_finalizer(new_named("queued"), finalize, nullptr);
}

// These are made after the last cycle, so only the snapshot can tell which are dead.
static void make_weak_references(void *) {
  GYRE_STORE(weak_static, new_named("dead_weak"));
  GYRE_STORE(key_holder, new_named("key"));
  void *second_key = new_named("second_key");
  GYRE_STORE(ephemerons[0], (void *)gyre_new_ephemeron(GYRE_LOAD(key_holder), second_key));
  GYRE_STORE(ephemerons[1], (void *)gyre_new_ephemeron(second_key, new_named("value")));
  GYRE_STORE(ephemerons[2],
             (void *)gyre_new_ephemeron(new_named("dead_key"), new_named("dead_value")));
}

static void *nap_until_done(void *unused) {
  ready = true;
  while (!done) usleep(1000);
  return unused;
}

static NOINLINE void sleep_until_done(void) {
  test_scrub_stack();
  gyre_call_blocking(nap_until_done, nullptr);
}

static NOINLINE void hold_while_asleep(void) {
  void *object = new_named("asleep");
  sleep_until_done();
  gyre_keep_alive(object);
}

static NOINLINE void hold_while_running(void) {
  void *object = new_named("running");
  test_scrub_stack();
  ready = true;
  while (!done) gyre_keep_alive(object);
}

static NOINLINE void set_own_variables(void) {
  own_variable = new_named("in_thread_local");
  pthread_key_t key;
  CHECK(!pthread_key_create(&key, nullptr) && !pthread_setspecific(key, new_named("under_key")));
}

static void *sleeper(void *unused) {
  pthread_setname_np(pthread_self(), "sleeper");
  set_own_variables();
  hold_while_asleep();
  return unused;
}

static void *runner(void *unused) {
  pthread_setname_np(pthread_self(), "run\033[2J<&>");
  hold_while_running();
  return unused;
}

static void sleep_in_handler(int) { sleep_until_done(); }

static NOINLINE void hold_below_handler(void) {
  void *volatile object = new_named("below_handler");
  test_scrub_stack();
  raise(SIGUSR1);
  gyre_keep_alive(object);
}

static void *signalled(void *unused) {
  const size_t size = 1 << 20;
  CHECK(!sigaltstack(&(stack_t){.ss_sp = malloc(size), .ss_size = size}, nullptr));
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = sleep_in_handler, .sa_flags = SA_ONSTACK},
            nullptr);
  hold_below_handler();
  stack_t old;
  CHECK(!sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &old));
  free(old.ss_sp);
  return unused;
}

static ucontext_t home, away;
static gyre_fibre *suspended;
static void go_away(void *unused) { (void)unused, swapcontext(&home, &away); }
static void go_home(void *unused) { (void)unused, swapcontext(&away, &home); }

static NOINLINE void hold_on_fibre(void) {
  gyre_begin_fibre();
  void *object = new_named("on_fibre");
  gyre_switch_fibre(nullptr, go_home, nullptr);
  gyre_keep_alive(object);
}

static void suspend_a_fibre(void *stack) {
  getcontext(&away);
  away.uc_stack = *(stack_t *)stack;
  makecontext(&away, hold_on_fibre, 0);
  suspended = gyre_add_fibre(away.uc_stack.ss_sp, away.uc_stack.ss_size);
  gyre_switch_fibre(suspended, go_away, nullptr);
  away = (ucontext_t){};  // The conservative plan would find the registers here.
}

static ucontext_t *left, visited;
static void leave(void *unused) { (void)unused, swapcontext(left, &visited); }
static void come_back(void *unused) { (void)unused, setcontext(left); }

static void sleep_on_fibre(void) {
  gyre_begin_fibre();
  sleep_until_done();
  gyre_switch_fibre(nullptr, come_back, nullptr);
}

static void *traveller(void *unused) {
  left = calloc(1, sizeof *left);  // No plan finds the registers there.
  getcontext(&visited);
  visited.uc_stack = (stack_t){.ss_sp = calloc(1, 1 << 18), .ss_size = 1 << 18};
  makecontext(&visited, sleep_on_fibre, 0);
  gyre_fibre *fibre = gyre_add_fibre(visited.uc_stack.ss_sp, visited.uc_stack.ss_size);
  void *volatile object = new_named("left_at_home");
  gyre_switch_fibre(fibre, leave, nullptr);
  gyre_keep_alive(object);
  gyre_remove_fibre(fibre);
  return unused;
}

static NOINLINE void hold_while_writing(void) {
  void *object = new_named("in_writer");
  CHECK(gyre_write_snapshot("roots.heap") == 0);
  gyre_keep_alive(object);
}

void scene_of_roots(long) {
  gyre_configure(&(gyre_options){.manual_finalizers = true});
  static void *range;
  GYRE_ADD_ROOTS((any_field *)(range = calloc(4, sizeof(any_field))), 4);
  test_run_and_forget(make_shared_roots, range);
  test_collect();
  test_run_and_forget(make_weak_references, nullptr);
  stack_t stack = {.ss_sp = calloc(1, 1 << 18), .ss_size = 1 << 18};
  test_run_and_forget(suspend_a_fibre, &stack);
  void *(*const starts[])(void *) = {sleeper, runner, signalled, traveller};
  pthread_t threads[4];
  for (size_t i = 0; i < 4; i++) {
    ready = false;
    CHECK(!gyre_thread_create(&threads[i], nullptr, starts[i], nullptr));
    while (!ready) usleep(100);
  }
  hold_while_writing();
  done = true;
  for (size_t i = 0; i < 4; i++) pthread_join(threads[i], nullptr);
  gyre_remove_fibre(suspended);
  free(stack.ss_sp);
}
