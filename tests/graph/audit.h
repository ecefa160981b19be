// Comparing the whole heap with the model, while no thread changes either. The calling thread
// is not attached, so that no stale pointer of its keeps an object alive.

#ifndef GYRE_TESTS_GRAPH_AUDIT_H_
#define GYRE_TESTS_GRAPH_AUDIT_H_

#include "tests/graph/graph.h"

// All that the model reaches is in the heap, unchanged, and neither cleared nor finalized.
void audit_the_living(void);

// After that: collects, and checks that all else has been cleared and finalized.
void audit_the_dead(graph_totals *totals);

// Drops the roots, and checks that every finalizer then has run exactly once.
void audit_the_end(graph_totals *totals);

#endif  // GYRE_TESTS_GRAPH_AUDIT_H_
