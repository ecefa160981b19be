// Whether a thread needs a core. One that waits in read or on a mutex is in no blocking region, and
// answers handshakes like any other.

#ifndef GYRE_CORE_THREADS_ACTIVITY_H_
#define GYRE_CORE_THREADS_ACTIVITY_H_

#include "core/base/base.h"

typedef struct {
  uint64_t sampled_at, cpu_time;
  long sleeps;
  bool idle;
} gyre_activity;

// Whether the calling thread has mostly slept of late. It is async-signal-safe.
bool gyre_has_been_idle(gyre_activity *own, uint64_t now);

#endif  // GYRE_CORE_THREADS_ACTIVITY_H_
