// When a cycle starts, and how far the program may get ahead of it. Both are measured in
// gyre_growth.

#ifndef GYRE_CORE_PLANS_PACER_H_
#define GYRE_CORE_PLANS_PACER_H_

#include "core/mark/tracer.h"
#include "core/threads/thread.h"

void gyre_start_pacer(void);
void gyre_pace_start_of_marking(void);
void gyre_pace_end_of_marking(gyre_marked_totals marked);

// The garbage that may gather between cycles.
size_t gyre_headroom(void);

bool gyre_cycle_is_due(void);

// Makes a thread that is about to take `bytes` help the marker, or wait a little, if the heap has
// grown too far. The thread holds nothing.
void gyre_slow_down_if_ahead(gyre_thread *thread, size_t bytes);

#endif  // GYRE_CORE_PLANS_PACER_H_
