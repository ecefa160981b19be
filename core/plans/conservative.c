// For code with no barriers. The world stops while the heap is marked, from the static data too.
// Nothing is young, and nothing moves.

#include "core/base/os.h"
#include "core/plans/pause.h"
#include "core/plans/plans.h"
#include "signals/handshake.h"

static void collect_in_pause(void *cycle) {
  gyre_stop_world(nullptr, GYRE_NEVER);
  gyre_mark_in_pause(cycle);
  gyre_resume_world();
  gyre_sweep_cycle(cycle);
}

static void collect(gyre_cause cause) { gyre_run_paused_cycle(cause, collect_in_pause); }

static void collect_young(gyre_thread *thread) { (void)thread; }

const gyre_plan gyre_conservative_plan = {
    .specification = {.plan_name = "conservative", .fast_paths = &gyre_shared_fast_paths},
    .young = YOUNG_NONE,
    .scans_static_data = true,
    .collect = collect,
    .collect_young = collect_young,
    .pace = gyre_pause_if_due,
};
