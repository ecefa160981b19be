// How many bytes of roots a cycle has read. They are work, whether or not they lead anywhere.

#ifndef GYRE_CORE_ROOTS_VOLUME_H_
#define GYRE_CORE_ROOTS_VOLUME_H_

#include "core/base/atomic.h"
#include "core/base/base.h"

extern size_t gyre_root_bytes;

GYRE_INLINE void count_roots(size_t bytes) { FETCH_ADD(&gyre_root_bytes, bytes); }

#endif  // GYRE_CORE_ROOTS_VOLUME_H_
