// The heaps that the tests look at. Each scene builds one, and writes its snapshots to the current
// directory.

#ifndef GYRE_TESTS_SNAPSHOT_SUBJECT_H_
#define GYRE_TESTS_SNAPSHOT_SUBJECT_H_

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/support.h"

#define NOINLINE __attribute__((noinline))

#define CHECK(condition)                                                            \
  do {                                                                              \
    if (!(condition)) {                                                             \
      fprintf(stderr, "%s:%d: %s does not hold\n", __FILE__, __LINE__, #condition); \
      abort();                                                                      \
    }                                                                               \
  } while (0)

GYRE_BEGIN_DECLARATIONS

// An object whose type is called `name`.
void *new_named(const char *name);

void scene_of_roots(long unused);
void scene_of_types(long unused);
void scene_of_leak(long count);
void scene_of_list(long length);
void scene_of_motion(long snapshots);
void scene_of_backtraces(long snapshots);
void scene_of_failures(long unused);
void scene_of_exit(long forks);

// Part of the scene of types.
void make_cxx_objects(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_SNAPSHOT_SUBJECT_H_
