// A thread's own roots: its registers, stack and thread-locals, all read conservatively.

#ifndef GYRE_CORE_THREADS_STACK_H_
#define GYRE_CORE_THREADS_STACK_H_

#include "core/threads/thread.h"

typedef void gyre_address_fn(void *state, uintptr_t address);

// For a thread that is attaching itself.
void gyre_find_stack(gyre_thread *thread);

// Records where this thread is: interrupted, or with its registers spilled at `stack_pointer`.
void gyre_stop_in_handler(gyre_thread *thread, const ucontext_t *context);
void gyre_stop_at(gyre_thread *thread, void *stack_pointer);

// Calls `visit` on each heap address among a stopped thread's roots, and returns the number of
// bytes that it read. A handler may call it.
size_t gyre_visit_thread_roots(const gyre_thread *thread, gyre_address_fn *visit, void *state);

// The same for part of a stack that is not running.
void gyre_visit_stack_words(uintptr_t begin, uintptr_t end, gyre_address_fn *visit, void *state);

// The same for a fibre, with its fake frames, unless it is running.
void gyre_visit_fibre_roots(const gyre_fibre *fibre, gyre_address_fn *visit, void *state);

// Lists the fake frames of the fibre that this thread is about to leave. Their fake stacks may be
// gone by the time that they are read.
void gyre_list_fake_frames(const gyre_thread *thread);

// An inline allocation that was interrupted may have written some of its side bytes. They are put
// aside while the thread is stopped, so that nothing else need know of half-made objects.
void gyre_hide_unfinished_object(gyre_thread *thread);
void gyre_restore_unfinished_object(gyre_thread *thread);

#endif  // GYRE_CORE_THREADS_STACK_H_
