#ifndef GYRE_CORE_LIFE_RETAIN_H_
#define GYRE_CORE_LIFE_RETAIN_H_

#include "core/base/base.h"

// gyre_retain for a pointer that may well be no object. Returns whether it was one.
bool gyre_retain_if_object(void *pointer);

#endif  // GYRE_CORE_LIFE_RETAIN_H_
