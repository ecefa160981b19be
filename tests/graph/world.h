// What all the threads of a round share: the roots, and places for handing objects over.

#ifndef GYRE_TESTS_GRAPH_WORLD_H_
#define GYRE_TESTS_GRAPH_WORLD_H_

#include "tests/graph/objects.h"

enum { MAX_ROOTS = 64 };

void world_create(void);

// Drops every root.
void world_destroy(void);

// Something that holds slots, and that every thread can reach.
object *world_random_holder(uint64_t *random);

// Each gives `gift`, which may be NULL, to whoever comes next, and returns another's gift. Neither
// takes a lock. One goes through a field, and the other retains the object and hides its address.
object *world_trade_by_field(object *gift, uint64_t *random);
object *world_trade_by_retain(object *gift, uint64_t *random);

// While no thread changes the graph: checks that no gift was lost or doubled, tells the model of
// those that wait, and returns the number of roots. None of these can move.
size_t world_settle(object *roots[MAX_ROOTS]);

#endif  // GYRE_TESTS_GRAPH_WORLD_H_
