#include "tests/graph/graph.h"

#include "tests/graph/audit.h"
#include "tests/graph/clean_stack.h"
#include "tests/graph/mutator.h"
#include "tests/graph/world.h"

static void fail_on_warning(gyre_warning warning, const char *message) {
  model_fail("no warning", "%d: %s", (int)warning, message);
}

// The mutators run the finalizers, since a finalizer thread's stack could keep the dead alive.
__attribute__((constructor)) static void configure(void) {
  gyre_configure(&(gyre_options){.manual_finalizers = true,
                                 .tagging = {.tag_mask = 1, .address_mask = ADDRESS_MASK}});
  gyre_set_warning_hook(fail_on_warning);
}

static void run_mutators(void *argument) {
  phase *self = argument;
  const size_t count = self->round.threads;
  pthread_t threads[GRAPH_MAX_THREADS];
  for (size_t i = 0; i < count; i++) {
    int error =
        (i % 2 ? pthread_create : gyre_thread_create)(&threads[i], nullptr, run_mutator, self);
    EXPECT(!error, "cannot start a thread");
  }
  while (self->collections == BY_ANOTHER_THREAD && self->running) {
    if (!sem_wait(&self->requests) && self->running) gyre_collect();
  }
  for (size_t i = 0; i < count; i++) pthread_join(threads[i], nullptr);
}

static void create_world(void *) { world_create(); }

void graph_run_round(const graph_round *round, graph_totals *totals) {
  uint64_t random = round->seed;
  gyre_thread_detach();  // So that no stale pointer on this stack keeps the dead alive.
  model_reset();
  run_on_clean_stack(create_world, nullptr);
  for (collections by = LEFT_TO_GYRE; by <= BY_ANOTHER_THREAD; by++) {
    phase next = {*round, by, test_random(&random), .running = round->threads};
    sem_init(&next.requests, 0, 0);
    run_on_clean_stack(run_mutators, &next);
    sem_destroy(&next.requests);
    audit_the_living();
  }
  audit_the_dead(totals);
  audit_the_end(totals);
  free_owned_memory();
}
