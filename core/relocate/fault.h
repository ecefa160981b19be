// The read barrier's fault handler; plan.h declares its entry.

#ifndef GYRE_CORE_RELOCATE_FAULT_H_
#define GYRE_CORE_RELOCATE_FAULT_H_

#include "core/base/base.h"

// For the benchmark that shows what the ring is worth.
extern bool gyre_handler_ignores_ring;

#endif  // GYRE_CORE_RELOCATE_FAULT_H_
