// The program's callback for each cycle.
//
// It has a thread of its own, because a thread that waits for the collector may hold any lock of
// the program's, or of stdio's; and not the finalizers' thread, which a slow finalizer holds up.

#ifndef GYRE_CORE_MONITOR_CALLBACK_H_
#define GYRE_CORE_MONITOR_CALLBACK_H_

#include "core/base/base.h"

// For the collector, with the world running. It never waits for the callback.
void gyre_post_report(const gyre_cycle_report *report);

#endif  // GYRE_CORE_MONITOR_CALLBACK_H_
