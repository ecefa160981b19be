// The allocator's slow paths.

#ifndef GYRE_CORE_ALLOC_ALLOCATE_H_
#define GYRE_CORE_ALLOC_ALLOCATE_H_

#include "core/alloc/shape.h"

// Any object. NULL if there is no memory and the program's handler has returned.
void *gyre_allocate(const gyre_shape *shape);

#endif  // GYRE_CORE_ALLOC_ALLOCATE_H_
