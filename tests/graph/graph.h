// Threads change a random graph of objects, and a model of it, and check one against the other.
// A difference is printed, and aborts the process.

#ifndef GYRE_TESTS_GRAPH_GRAPH_H_
#define GYRE_TESTS_GRAPH_GRAPH_H_

#include <gyre/context.h>

GYRE_BEGIN_DECLARATIONS

typedef enum {
  GRAPH_FIELD_BARRIERS,
  GRAPH_OBJECT_BARRIERS,
  GRAPH_SLICE_BARRIERS,
  GRAPH_MIXED_BARRIERS,
} graph_barriers;

enum { GRAPH_MAX_THREADS = 8 };

typedef struct {
  uint64_t seed;
  size_t threads;
  size_t steps;  // In each phase of a round, over all the threads.
  graph_barriers barriers;
} graph_round;

typedef struct {
  uint64_t objects, survivors, cleared, finalized;
} graph_totals;

// Builds a graph, changes it under automatic and then explicit collections, and lets it die. Adds
// to `totals`.
void graph_run_round(const graph_round *round, graph_totals *totals);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_GRAPH_GRAPH_H_
