// GYRE_TRACE. The rest of its interface is in core/base/timeline.h.

#ifndef GYRE_CORE_MONITOR_TRACE_H_
#define GYRE_CORE_MONITOR_TRACE_H_

#include "core/base/base.h"

// A point on the graph called `name`, which is a literal.
void gyre_record_bytes(const char *name, uint64_t time, uint64_t bytes);

#endif  // GYRE_CORE_MONITOR_TRACE_H_
