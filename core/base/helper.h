// A thread of Gyre's own, which sleeps until it is woken.

#ifndef GYRE_CORE_BASE_HELPER_H_
#define GYRE_CORE_BASE_HELPER_H_

#include "core/base/base.h"

// All zero is one that has not been started, which is also what a fork's child has.
typedef struct {
  uint32_t state;
  uint32_t wakeups;
  int avoided_core;  // One more than its number.
  pthread_t thread;
  const char *name;
  void *(*run)(void *);
} gyre_helper;

// Starts it, detached and with signals blocked, unless that has been done. Returns whether it is
// there or on its way; if not, a later call may succeed. It may call malloc.
bool gyre_start_helper(gyre_helper *helper, const char *name, void *(*run)(void *));

// The first is also true while another thread is starting it, which may yet fail.
bool gyre_helper_exists(const gyre_helper *helper);
bool gyre_helper_has_started(const gyre_helper *helper);

// Keeps it off the caller's core from now on. The kernel likes to wake a thread on its waker's
// core, above all in a virtual machine, and the waker then waits a whole time slice beside an idle
// core.
void gyre_keep_helper_away(gyre_helper *helper);

void gyre_wake_helper(gyre_helper *helper);

// For the helper: the first, then a look for work, then the second if there was none.
GYRE_INLINE uint32_t helper_wakeups(const gyre_helper *helper) { return LOAD(&helper->wakeups); }
void gyre_helper_sleep(gyre_helper *helper, uint32_t wakeups, uint64_t deadline);

#endif  // GYRE_CORE_BASE_HELPER_H_
