// Making local objects global, in place, together with all the local objects that they reach.
// A handshake may call all of it.

#ifndef GYRE_CORE_LOCAL_PROMOTE_H_
#define GYRE_CORE_LOCAL_PROMOTE_H_

#include "core/threads/policy.h"

typedef struct {
  gyre_thread *thread;  // Whose barriers apply.
  bool any_owner;       // The world is stopped, and every thread's objects are promoted.
  bool observed;        // A policy wants to see the slots.
  uintptr_t *top, *bottom;
  uintptr_t traced;  // The traced object that is being visited.
  size_t bytes;
} gyre_promotion;

// `worklist` has room for every object that may be promoted.
gyre_promotion gyre_begin_promotion(gyre_thread *thread, void *worklist, bool any_owner);

// These add roots: a heap address that may be anything, and a slot.
void gyre_promote_address(void *promotion, uintptr_t address);
void gyre_promote_slot(void *promotion, gyre_word *slot, gyre_slot_kind kind);

// Does the work, and returns the bytes promoted.
size_t gyre_finish_promotion(gyre_promotion *promotion);

// Publishes a local object, or warns that it is another thread's.
void gyre_publish(gyre_thread *thread, uintptr_t object);

// Hands the heap a large object that is in no nursery, and whose first side byte alone is local.
void gyre_make_large_global(gyre_thread *thread, gyre_block *head);

#endif  // GYRE_CORE_LOCAL_PROMOTE_H_
