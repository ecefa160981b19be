// How much of the machine this process may use.

#ifndef GYRE_CORE_BASE_LIMITS_H_
#define GYRE_CORE_BASE_LIMITS_H_

#include "core/base/base.h"

size_t gyre_usable_memory(void);
unsigned gyre_usable_cores(void);

#endif  // GYRE_CORE_BASE_LIMITS_H_
