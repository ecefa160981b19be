// Threads. One that allocates or uses a barrier is attached then, and is detached when it exits.

#ifndef GYRE_THREADS_H_
#define GYRE_THREADS_H_

#include <gyre/context.h>
#include <pthread.h>

GYRE_BEGIN_DECLARATIONS

// pthread_create, for a thread that is attached from its start. If `argument` is an object, it is
// published and kept alive. If the thread's result is one, it lives until the thread is joined.
GYRE_API int gyre_thread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                void *(*start)(void *), void *argument);

// From now on, this thread's stack, registers and thread-locals keep objects alive.
GYRE_API void gyre_thread_attach(void);

// They stop doing so, until the thread next uses Gyre.
GYRE_API void gyre_thread_detach(void);

// Calls `call(argument)`, during which Gyre sends this thread no signal and never waits for it.
// `call` may use the plain data of objects that its callers hold, but no barrier and no other part
// of Gyre. Returns its result, with its errno.
GYRE_API void *gyre_call_blocking(void *(*call)(void *), void *argument);

GYRE_END_DECLARATIONS

#endif  // GYRE_THREADS_H_
