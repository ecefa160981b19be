#ifndef GYRE_TESTS_BARRIERS_MOVING_H_
#define GYRE_TESTS_BARRIERS_MOVING_H_

#include "tests/barriers/stage.h"

enum { SCATTERED = 512 };

// Has `make` fill each field of a new array, with garbage in between, and runs a cycle, which moves
// those objects if the plan ever does. Returns a copy of the array. Under the concurrent plan, the
// copy is local, and its fields still hold the old addresses.
item_field *scatter_and_move(void (*make)(item_field *field, long number));

#endif  // GYRE_TESTS_BARRIERS_MOVING_H_
