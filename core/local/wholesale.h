// Promoting all of a nursery without tracing it, in rounds in which nearly everything is expected
// to survive. What was dead becomes global garbage, and refers to nothing that a live object could
// not.

#ifndef GYRE_CORE_LOCAL_WHOLESALE_H_
#define GYRE_CORE_LOCAL_WHOLESALE_H_

#include "core/threads/policy.h"

// Large objects, and a policy that wants to see the slots, need the trace.
GYRE_INLINE bool promotes_wholesale(gyre_thread *thread) {
  return thread->nursery.wholesale_rounds && !thread->nursery.large &&
         !policies_of(thread)->published[0];
}

// For the thread itself, outside any inline allocation. It takes time for what is new since the
// last.
void gyre_promote_wholesale(gyre_thread *thread);

#endif  // GYRE_CORE_LOCAL_WHOLESALE_H_
