// Catching a finalizer that makes a dead object reachable again.
//
// Garbage is what is kept only for finalizers (DEAD), and what finalizers have allocated (NEWBORN).
// Storing garbage anywhere but in garbage brings it, and the garbage that it reaches, to life. If
// any of that was dead, it is a zombie: an ordinary object again, but for its spent finalizer.

#ifndef GYRE_CORE_LIFE_RESURRECTION_H_
#define GYRE_CORE_LIFE_RESURRECTION_H_

#include "core/threads/policy.h"

extern const gyre_policy gyre_resurrection_policy;

// A finalizer has returned. The thread is inside Gyre.
void gyre_check_retained_garbage(gyre_thread *thread);

#endif  // GYRE_CORE_LIFE_RESURRECTION_H_
