// The gaps of a thread that switches among a few fibres during one collection, with and without a
// great many more that stay suspended.

#include <gyre/gyre.h>
#include <stdlib.h>
#include <ucontext.h>

#include "bench/harness/workload.h"
#include "bench/latency/gaps.h"

enum { BUSY_FIBRES = 100, STACK_BYTES = 48 * 1024 };

typedef struct {
  gyre_fibre *handle;
  ucontext_t context;
} coroutine;

static coroutine *coroutines, *current;
static ucontext_t scheduler;
static long last_seen;

static void enter(void *to) { swapcontext(&scheduler, &((coroutine *)to)->context); }
static void leave(void *from) { swapcontext(&((coroutine *)from)->context, &scheduler); }

static void resume(long index) {
  current = &coroutines[index];
  gyre_switch_fibre(current->handle, enter, current);
}

// Only its stack holds its number, which it copies each time that it runs.
static void hold_number(void) {
  gyre_begin_fibre();
  for (long number = current - coroutines;;) {
    long *held = GYRE_NEW(long);
    *held = number;
    CONSUME(held);
    gyre_switch_fibre(nullptr, leave, current);
    last_seen = number = *held;
  }
}

static __attribute__((noinline)) void start(long index, char *stack) {
  ucontext_t *context = &coroutines[index].context;
  getcontext(context);
  context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
  makecontext(context, hold_number, 0);
  coroutines[index].handle = gyre_add_fibre(context->uc_stack.ss_sp, STACK_BYTES);
  resume(index);
}

static void resume_next(void) { resume((current - coroutines + 1) % BUSY_FIBRES); }

static uint64_t many_fibres(long count, [[maybe_unused]] int threads) {
  char *stacks = malloc(count * STACK_BYTES);
  coroutines = calloc(count, sizeof *coroutines);
  if (!stacks || !coroutines || count < BUSY_FIBRES) abort();
  for (long i = 0; i < count; i++) start(i, stacks + i * STACK_BYTES);
  time_steps_beside(resume_next, gyre_collect);
  uint64_t sum = 0;
  for (long i = 0; i < count; i++) {
    resume(i);
    sum = mix(sum, last_seen);
    gyre_remove_fibre(coroutines[i].handle);
  }
  free(coroutines);
  free(stacks);
  return sum;
}

static uint64_t few_fibres(long count, int threads) { return many_fibres(count, threads); }

WORKLOAD(many_fibres, .name = "many-fibres", .part = "latency", .unit = "fibres",
         .sizes = {1000, 0, 100000})
WORKLOAD(few_fibres, .name = "few-fibres", .part = "latency", .unit = "fibres",
         .sizes = {BUSY_FIBRES, 0, BUSY_FIBRES})
