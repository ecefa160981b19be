#include <semaphore.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "tests/compat/client/client.h"

enum { THREADS = 4, LENGTH = 20000, STACK_BYTES = 1 << 20 };

typedef struct cell {
  struct cell *next;
  intptr_t number;
} cell;

static void ignore(void *object, void *data) { (void)object, (void)data; }

// It uses the collector's tables and malloc too, so that threads are stopped inside both.
static void *new_list(void *) {
  cell *list = nullptr;
  for (int i = 1; i <= LENGTH; i++) {
    cell *head = GC_NEW(cell);
    *head = (cell){list, i};
    list = head;
    GC_register_finalizer_no_order(GC_MALLOC(100), i % 8 ? nullptr : ignore, nullptr, nullptr,
                                   nullptr);
  }
  return list;
}

static void check_list(const cell *list) {
  for (int i = LENGTH; i; i--, list = list->next) CHECK(list->number == i);
}

static void *run_registered(void *unused) {
  struct GC_stack_base base;
  CHECK(GC_get_stack_base(&base) == GC_SUCCESS && (void *)&base < base.mem_base);
  CHECK(!GC_thread_is_registered() && GC_register_my_thread(&base) == GC_SUCCESS);
  CHECK(GC_register_my_thread(&base) == GC_DUPLICATE);
  check_list(new_list(nullptr));
  CHECK(GC_unregister_my_thread() == GC_SUCCESS);
  return unused;
}

CASE(threads_and_their_results) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK(!GC_pthread_create(&threads[i], nullptr, new_list, nullptr));
  for (int i = 0; i < THREADS; i++) {
    void *list;
    collect();
    CHECK(!GC_pthread_join(threads[i], &list));
    check_list(list);
  }
}

CASE(fork_beside_threads) {
  pthread_t thread;
  CHECK(!GC_pthread_create(&thread, nullptr, new_list, nullptr));
  for (int i = 0; i < 3; i++) {
    GC_atfork_prepare();
    pid_t child = fork();
    if (!child) {
      GC_atfork_child();
      check_list(new_list(nullptr));
      _exit(0);
    }
    GC_atfork_parent();
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
  CHECK(!GC_pthread_join(thread, nullptr));
}

static sem_t is_blocked, may_go_on;

static void *allocate_while_active(void *unused) {
  check_list(new_list(nullptr));
  return unused;
}

// A signal would end this wait early.
static void *wait_for_collections(void *unused) {
  GC_call_with_gc_active(allocate_while_active, nullptr);
  sem_post(&is_blocked);
  CHECK(sem_timedwait(&may_go_on, &(struct timespec){.tv_sec = time(nullptr) + 3600}) == 0);
  return unused;
}

static void *hold_list_while_blocked(void *unused) {
  cell *list = new_list(nullptr);
  GC_do_blocking(wait_for_collections, nullptr);
  check_list(list);
  return unused;
}

CASE(blocking_regions) {
  sem_init(&is_blocked, 0, 0);
  sem_init(&may_go_on, 0, 0);
  pthread_t thread;
  CHECK(!GC_pthread_create(&thread, nullptr, hold_list_while_blocked, nullptr));
  while (sem_wait(&is_blocked)) continue;
  for (int i = 0; i < 5; i++) collect();
  sem_post(&may_go_on);
  CHECK(!GC_pthread_join(thread, nullptr));
}

static void run_coroutine(void) {
  cell *list = new_list(nullptr);
  collect();
  check_list(list);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

CASE(coroutine) {
  static ucontext_t caller, callee;
  char *stack = malloc(STACK_BYTES), *own = GC_stackbottom;
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
  callee.uc_link = &caller;
  makecontext(&callee, run_coroutine, 0);
  GC_stackbottom = stack + STACK_BYTES;
  swapcontext(&caller, &callee);
  GC_stackbottom = own;
  run_coroutine();
}

#undef pthread_create
#undef pthread_join

CASE(threads_that_register_themselves) {
  GC_allow_register_threads();
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK(!pthread_create(&threads[i], nullptr, run_registered, nullptr));
  collect();
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], nullptr));
}
