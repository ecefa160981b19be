// Gives a case the only pointer to an array, so that nothing else keeps that alive or in place.

#ifndef GYRE_TESTS_PROMISES_SOLE_POINTER_H_
#define GYRE_TESTS_PROMISES_SOLE_POINTER_H_

#include "tests/api/fixtures.h"

enum { FILLING = 'x' };
#define FILLED_LONG ((long)(UINT64_MAX / 0xff * FILLING))

// Points `offset` bytes into a new array that is full of FILLING, in a block that is worth moving.
void *sole_pointer(size_t bytes, size_t offset);

#endif  // GYRE_TESTS_PROMISES_SOLE_POINTER_H_
