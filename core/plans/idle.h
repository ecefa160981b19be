// Collecting when nothing else would: the program has dropped its data and allocates no more.

#ifndef GYRE_CORE_PLANS_IDLE_H_
#define GYRE_CORE_PLANS_IDLE_H_

#include "core/base/base.h"

// These two are for the background thread. The first gives the time to collect, if it has come, or
// else to ask again.
uint64_t gyre_next_idle_collection(void);
void gyre_collect_while_idle(void);

// The background thread sleeps for long while the process does. These end that.
bool gyre_idle_watch_needs_waking(void);
void gyre_rouse_idle_watch(void);

void gyre_reset_idle_watch(void);

#endif  // GYRE_CORE_PLANS_IDLE_H_
