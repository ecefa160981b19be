// One thread's random changes to the graph.

#ifndef GYRE_TESTS_GRAPH_MUTATOR_H_
#define GYRE_TESTS_GRAPH_MUTATOR_H_

#include <semaphore.h>

#include "tests/graph/graph.h"

typedef enum { LEFT_TO_GYRE, BY_THE_MUTATORS, BY_ANOTHER_THREAD } collections;

// What the mutators of one phase share.
typedef struct {
  graph_round round;
  collections collections;
  _Atomic uint64_t next_seed;
  _Atomic size_t running;
  sem_t requests;  // For another thread to collect. A mutator also posts it when it finishes.
} phase;

// A thread's start, which takes its phase.
void *run_mutator(void *argument);

#endif  // GYRE_TESTS_GRAPH_MUTATOR_H_
