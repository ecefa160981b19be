// The things that a real process does beside its collector. Each has a thread that repeats it.

#ifndef GYRE_TESTS_SOAK_ACTIVITIES_H_
#define GYRE_TESTS_SOAK_ACTIVITIES_H_

#include "tests/soak/items.h"

typedef struct {
  const char *name;
  void (*step)(uint64_t *random);
  unsigned rest_ms;  // The most between two steps.
  bool profiled;     // Its thread may get the profiling signal, which cuts sleeps short.
  unsigned threads;  // That a step makes.
} activity;

enum { ACTIVITIES = 16 };

// The first few change the graph and collect it, which is enough to cause a fault.
enum { ACTIVITIES_FOR_A_FAULT = 3 };
extern const activity activities[ACTIVITIES];

void install_handlers(void);

uint64_t count_profile_samples(void);

#endif  // GYRE_TESTS_SOAK_ACTIVITIES_H_
