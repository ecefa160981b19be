// The steps that every plan's cycle has.

#ifndef GYRE_CORE_PLANS_CYCLE_H_
#define GYRE_CORE_PLANS_CYCLE_H_

#include "core/relocate/candidates.h"
#include "core/threads/plan.h"

typedef struct {
  gyre_cause cause;
  uint64_t start, marked_at, swept_at, compacted_at;
  gyre_stats before;
} gyre_cycle;

gyre_cycle gyre_begin_cycle(gyre_cause cause);

// The roots that belong to no thread.
void gyre_visit_shared_roots(gyre_slot_fn *visit, void *state);

// For a stopped thread whose nursery is swept: takes back the blocks that it seems not to need.
void gyre_shrink_if_idle(gyre_thread *thread, gyre_cause cause);

// Marking has ended. Clears weak slots, and marks what finalizers will need.
void gyre_deal_with_the_dead(gyre_cycle *cycle);

// No barrier is marking, and the nurseries are swept.
void gyre_sweep_cycle(gyre_cycle *cycle);

gyre_selection gyre_selection_for(gyre_cause cause);

// The world is running.
void gyre_end_cycle(gyre_cycle *cycle);

// Tells the log, the trace and the program's callback. In core/monitor.
void gyre_report_cycle(const gyre_cycle *cycle);

#endif  // GYRE_CORE_PLANS_CYCLE_H_
