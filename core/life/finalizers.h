// Finalizers: the list of those that wait for a death, and the queue of those that are due.

#ifndef GYRE_CORE_LIFE_FINALIZERS_H_
#define GYRE_CORE_LIFE_FINALIZERS_H_

#include "core/heap/object.h"

// These are for the collector.

// The objects of the queue are roots.
void gyre_visit_due_objects(gyre_slot_fn *visit, void *state);

// With the world stopped: the objects that have got a finalizer since the last call; and all.
void gyre_visit_new_finalizable(gyre_slot_fn *visit, void *state);
void gyre_visit_all_finalizable(gyre_slot_fn *visit, void *state);

// Marking has ended. Finds the objects that it missed, and visits them so that they are kept.
void gyre_condemn_finalizable(gyre_slot_fn *visit, void *state);

// Puts those in the queue, once all that they reach is marked.
void gyre_queue_condemned(void);

// Has the finalizer thread run the queue. It may use malloc.
void gyre_wake_finalizer_thread(void);

// For an allocation that has failed: gives the finalizer thread time, for as long as it gets on. It
// may be waiting for a lock that the caller holds.
void gyre_await_finalizer_thread(void);

void gyre_reset_finalizers_after_fork(void);

#endif  // GYRE_CORE_LIFE_FINALIZERS_H_
