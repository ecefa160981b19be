#include "tests/life/gate.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool closed;
static thread_local bool is_stepping;
static sem_t arrived, may_pass;

static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) {
  }
}

static void trace_gate([[maybe_unused]] void *object, gyre_visitor *) {
  if (!closed || is_stepping) return;
  sem_post(&arrived);
  await(&may_pass);
}

void *new_gate(void) {
  static const gyre_traced_type gate = {"gate", trace_gate};
  return gyre_alloc_traced(&gate, 16);
}

static void *collect_once(void *unused) {
  closed = true;
  gyre_collect();
  closed = false;
  sem_post(&arrived);
  return unused;
}

void step_through_cycle(void (*act)(void *), void *argument) {
  sem_init(&arrived, 0, 0);
  sem_init(&may_pass, 0, 0);
  is_stepping = true;
  pthread_t collector;
  if (pthread_create(&collector, nullptr, collect_once, nullptr)) abort();
  for (await(&arrived); closed; await(&arrived)) {
    act(argument);
    sem_post(&may_pass);
  }
  // A background cycle may have reached a gate just as they opened.
  for (int i = 0; i < 1024; i++) sem_post(&may_pass);
  pthread_join(collector, nullptr);
  is_stepping = false;
}

bool is_marking(void) { return gyre_get_context()->logs_weak_reads; }
