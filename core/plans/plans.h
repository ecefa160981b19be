// The plans. Each is a short file that composes policies and parts of a cycle.

#ifndef GYRE_CORE_PLANS_PLANS_H_
#define GYRE_CORE_PLANS_PLANS_H_

#include "core/threads/plan.h"

extern const gyre_plan gyre_concurrent_plan, gyre_generational_plan, gyre_conservative_plan;

extern const gyre_fast_paths gyre_shared_fast_paths;

// What a plan with write barriers needs. "Before" always holds off the collector, and "after" lets
// it go on, so neither can be left out.
#define WRITE_BARRIER_NEEDS                                                                \
  [GYRE_OPERATION_STORE] = {GYRE_MECHANISM_FIELD | GYRE_MECHANISM_OBJECT, true, true},     \
  [GYRE_OPERATION_ATOMIC] = {GYRE_MECHANISM_FIELD | GYRE_MECHANISM_OBJECT, true, true},    \
  [GYRE_OPERATION_BULK_WRITE] = {GYRE_MECHANISM_SLICE | GYRE_MECHANISM_FIELD, true, true}, \
  [GYRE_OPERATION_FOREIGN_WRITE] = {GYRE_MECHANISM_OBJECT, true, true}

// Holds the young objects of threads that have gone, where other threads may still refer to them.
extern gyre_thread gyre_orphanage;

#endif  // GYRE_CORE_PLANS_PLANS_H_
