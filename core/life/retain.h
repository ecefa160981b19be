#ifndef GYRE_CORE_LIFE_RETAIN_H_
#define GYRE_CORE_LIFE_RETAIN_H_

#include "core/base/base.h"

// Whether gyre_retain would take it. A word outside the heap does not attach the thread.
bool gyre_is_object(const void *pointer);

#endif  // GYRE_CORE_LIFE_RETAIN_H_
