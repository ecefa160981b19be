#include "tests/fibres/scheduler.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "tests/support/support.h"

enum { STACK_BYTES = 64 * 1024, THREADS = 2 };

typedef struct cell {
  GYRE_FIELD(struct cell) next;
  size_t value;
} cell;
GYRE_LAYOUT(cell, next);

typedef struct {
  ucontext_t context, *caller;
  gyre_fibre *handle;
  size_t number, thread;
} fibre;

static fibre *fibres;
static char *stacks;
static size_t fibre_count, round_count;
static atomic_size_t checks, damaged, migrations;
static pthread_barrier_t round_over;
static GYRE_WEAK_FIELD(cell) watched;

static void swap_in(void *argument) {
  fibre *self = argument;
  swapcontext(self->caller, &self->context);
}

static void swap_out(void *argument) {
  fibre *self = argument;
  swapcontext(&self->context, self->caller);
}

static void run_for_a_while(fibre *self) {
  ucontext_t caller;
  self->caller = &caller;
  gyre_switch_fibre(self->handle, swap_in, self);
  self->caller = nullptr;
}

// The first cell is pinned by the stack alone, and the second may move.
static cell *new_pair(size_t value) {
  cell *first = GYRE_NEW(cell), *second = GYRE_NEW(cell);
  first->value = value;
  second->value = ~value;
  GYRE_STORE(first->next, second);
  return first;
}

static void check_pair(const cell *pair, size_t value) {
  checks++;
  if (pair->value != value || GYRE_LOAD(pair->next)->value != ~value) damaged++;
}

static void keep_pairs(int number) {
  gyre_begin_fibre();
  fibre *self = &fibres[number];
  const cell *oldest = new_pair(self->number);
  if (!number) GYRE_STORE(watched, (cell *)oldest);
  for (size_t round = 1;; round++) {
    const cell *newest = new_pair(round);
    size_t thread = self->thread;
    gyre_switch_fibre(nullptr, swap_out, self);
    migrations += thread != self->thread;
    check_pair(oldest, self->number);
    check_pair(newest, round);
  }
}

static __attribute__((noinline)) void make_fibre(fibre *self, size_t number) {
  getcontext(&self->context);
  self->context.uc_stack =
      (stack_t){.ss_sp = stacks + number * STACK_BYTES, .ss_size = STACK_BYTES};
  makecontext(&self->context, (void (*)(void))keep_pairs, 1, (int)number);
  self->handle = gyre_add_fibre(self->context.uc_stack.ss_sp, STACK_BYTES);
  self->number = number;
}

static void make_fibres(size_t count) {
  checks = damaged = migrations = 0;
  fibre_count = count;
  fibres = calloc(count, sizeof *fibres);
  stacks = mmap(nullptr, count * STACK_BYTES, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (!fibres || stacks == MAP_FAILED) abort();
  for (size_t i = 0; i < count; i++) make_fibre(&fibres[i], i);
}

static void remove_fibres(void) {
  for (size_t i = 0; i < fibre_count; i++) gyre_remove_fibre(fibres[i].handle);
  munmap(stacks, fibre_count * STACK_BYTES);
  free(fibres);
}

static void *schedule(void *argument) {
  size_t thread = (uintptr_t)argument;
  for (size_t round = 0; round < round_count; round++) {
    for (size_t i = (thread + round) % THREADS; i < fibre_count; i += THREADS) {
      fibres[i].thread = thread;
      run_for_a_while(&fibres[i]);
      if (i % 16 < THREADS) test_litter(2048);
      if (i % 1024 < THREADS) test_churn(64 * 1024);
    }
    gyre_collect_local();
    if (thread == round % THREADS) gyre_collect();
    pthread_barrier_wait(&round_over);
  }
  return nullptr;
}

void resume_fibres(size_t count) {
  for (size_t i = 0; i < count; i++) run_for_a_while(&fibres[i]);
}

void suspend_fibres(size_t count) {
  make_fibres(count);
  resume_fibres(count);
}

fibre_outcome finish_fibres(void) {
  remove_fibres();
  return (fibre_outcome){checks, damaged, migrations};
}

fibre_outcome run_fibres(size_t count, size_t rounds) {
  round_count = rounds;
  make_fibres(count);
  pthread_barrier_init(&round_over, nullptr, THREADS);
  pthread_t other;
  if (gyre_thread_create(&other, nullptr, schedule, (void *)1)) abort();
  schedule(nullptr);
  pthread_join(other, nullptr);
  pthread_barrier_destroy(&round_over);
  return finish_fibres();
}

static void run_first(void *) { run_for_a_while(&fibres[0]); }

static void look_at_watched(void *alive) { *(bool *)alive = GYRE_LOAD(watched) != nullptr; }

bool object_lives_as_long_as_its_fibre(void) {
  bool while_suspended, afterwards;
  make_fibres(1);
  test_run_and_forget(run_first, nullptr);
  test_collect();
  test_run_and_forget(look_at_watched, &while_suspended);
  remove_fibres();
  test_collect();
  test_run_and_forget(look_at_watched, &afterwards);
  return while_suspended && !afterwards;
}

static void exit_here(void) {
  gyre_begin_fibre();
  pthread_exit(nullptr);
}

static void collect_in_destructor(void *) {
  const cell *pair = new_pair(1);
  gyre_collect();
  test_churn(1024 * 1024);
  check_pair(pair, 1);
}

static void *exit_on_a_fibre(void *key) {
  pthread_setspecific(*(pthread_key_t *)key, key);
  makecontext(&fibres[0].context, exit_here, 0);
  run_for_a_while(&fibres[0]);
  abort();
}

fibre_outcome run_thread_that_exits_on_a_fibre(void) {
  pthread_key_t key;
  pthread_t thread;
  make_fibres(1);
  if (pthread_key_create(&key, collect_in_destructor) ||
      gyre_thread_create(&thread, nullptr, exit_on_a_fibre, &key))
    abort();
  pthread_join(thread, nullptr);
  return finish_fibres();
}
