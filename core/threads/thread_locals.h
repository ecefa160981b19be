// Where glibc keeps a thread's thread-local variables and pthread_setspecific values. It describes
// its structures to debuggers through exported constants, and this reads the same ones.

#ifndef GYRE_CORE_THREADS_THREAD_LOCALS_H_
#define GYRE_CORE_THREADS_THREAD_LOCALS_H_

#include "core/threads/thread.h"

typedef void gyre_range_fn(void *state, uintptr_t begin, uintptr_t end);

void gyre_learn_thread_layout(void);

// Calls `visit` on those that are not on the thread's stack. The thread may have been stopped while
// freeing one, so a range may be unmapped. A handler may call it.
void gyre_visit_thread_locals(const gyre_thread *thread, gyre_range_fn *visit, void *state);

#endif  // GYRE_CORE_THREADS_THREAD_LOCALS_H_
