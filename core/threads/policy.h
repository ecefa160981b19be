// A policy is what a barrier's slow path does with what was logged. It sees words come and go, and
// so serves the field, object and slice mechanisms alike.

#ifndef GYRE_CORE_THREADS_POLICY_H_
#define GYRE_CORE_THREADS_POLICY_H_

#include "core/heap/object.h"
#include "core/threads/thread.h"

typedef struct {
  gyre_word *address;  // NULL stands for the table of retained objects.
  gyre_slot_kind kind;
  uint8_t side;      // The side byte of its object there; 0 for a root.
  uintptr_t traced;  // The traced object that holds it, perhaps outside the heap; or 0.
} gyre_slot;

typedef void gyre_policy_fn(gyre_thread *thread, const gyre_slot *slot, uintptr_t word);
typedef void gyre_object_fn(gyre_thread *thread, uintptr_t object);

// Any function may be NULL. All run with handshakes held off.
typedef struct gyre_policy {
  unsigned when;             // The thread's conditions that it needs.
  bool only_local_words;     // `incoming` does nothing unless the word refers to a local object.
  unsigned incoming_unless;  // Conditions under which `incoming` does nothing at all.
  gyre_policy_fn *incoming;  // Before another thread can load the word from the slot.
  gyre_object_fn *incoming_local;  // A short cut to the same, for a local object and an old field.
  gyre_policy_fn *outgoing;        // The word is leaving the slot, or did not get there after all.
  gyre_policy_fn *published;       // The word's object is becoming global with it in the slot.
  // Deals with `count` incoming words at once, or returns false to see each. `source` is where they
  // are copied from, or NULL. For a traced object, it may stand for all of its words.
  bool (*incoming_slice)(gyre_thread *thread, const gyre_slot *first, size_t count,
                         const void *source);
  // Returns true if it need not see the words that are leaving an object which is about to change.
  bool (*skips_outgoing)(gyre_thread *thread, uintptr_t object);
} gyre_policy;

enum { MAX_POLICIES = 7 };

// The policies that apply under one set of conditions. Each list ends with NULL.
typedef struct {
  gyre_policy_fn *incoming[MAX_POLICIES + 1], *outgoing[MAX_POLICIES + 1];
  gyre_policy_fn *published[MAX_POLICIES + 1];
  const gyre_policy *all[MAX_POLICIES + 1];
  gyre_object_fn *incoming_local;  // If one policy alone has `incoming`, for local words only.
  bool only_local_words;           // Of all of them.
  bool ignores_old_stores;         // None cares when one global object is stored in another.
} gyre_policy_set;

extern gyre_policy_set gyre_policy_sets[CONDITION_SETS];

// Policies run in the order in which they were added. No other thread may be using Gyre.
void gyre_add_policy(const gyre_policy *policy);

GYRE_INLINE const gyre_policy_set *policies_of(const gyre_thread *thread) {
  return &gyre_policy_sets[thread->conditions];
}

GYRE_INLINE void apply(gyre_policy_fn *const *list, gyre_thread *thread, const gyre_slot *slot,
                       uintptr_t word) {
  for (; *list; list++) (*list)(thread, slot, word);
}

GYRE_INLINE bool in_local_object(const gyre_slot *slot) { return slot->side & gyre_heap.local_bit; }

#endif  // GYRE_CORE_THREADS_POLICY_H_
