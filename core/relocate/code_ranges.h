// Code that dereferences recorded references with no use step.

#ifndef GYRE_CORE_RELOCATE_CODE_RANGES_H_
#define GYRE_CORE_RELOCATE_CODE_RANGES_H_

#include "core/base/base.h"

// A handler may call it.
bool gyre_is_registered_code(uintptr_t pc);

#endif  // GYRE_CORE_RELOCATE_CODE_RANGES_H_
