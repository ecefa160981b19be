// What the plans that stop the world have in common.

#ifndef GYRE_CORE_PLANS_PAUSE_H_
#define GYRE_CORE_PLANS_PAUSE_H_

#include "core/plans/cycle.h"

// Calls `body` on a new gyre_cycle, with all in hand that cannot be got once the world has stopped.
void gyre_run_paused_cycle(gyre_cause cause, void (*body)(void *cycle));

// The words of static data that may be references, for a plan that scans it.
void gyre_visit_ambiguous_statics(gyre_slot_fn *visit, void *state);

// Marks on all cores, deals with the dead, and sweeps the nurseries.
void gyre_mark_in_pause(gyre_cycle *cycle);

// A plan's `pace`: the thread that finds a cycle due runs it.
void gyre_pause_if_due(gyre_thread *thread, size_t bytes);

#endif  // GYRE_CORE_PLANS_PAUSE_H_
