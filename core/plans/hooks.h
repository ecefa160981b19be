// The program's part in the conservative plan's cycles.

#ifndef GYRE_CORE_PLANS_HOOKS_H_
#define GYRE_CORE_PLANS_HOOKS_H_

#include <gyre/runtime.h>

#include "core/heap/object.h"

// Under the collector's lock.
extern gyre_cycle_hooks gyre_hooks;

void gyre_visit_hooked_roots(gyre_slot_fn *visit, void *state);
void gyre_run_marked_hook(void);

#endif  // GYRE_CORE_PLANS_HOOKS_H_
