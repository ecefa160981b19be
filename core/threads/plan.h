// The plan in force. Everything that a lower layer needs from a higher one is named here.

#ifndef GYRE_CORE_THREADS_PLAN_H_
#define GYRE_CORE_THREADS_PLAN_H_

#include <signal.h>

#include "core/threads/policy.h"

typedef enum {
  CAUSE_GROWTH,
  CAUSE_REQUEST,
  CAUSE_IDLE,
  CAUSE_NO_MEMORY,
} gyre_cause;

typedef enum {
  YOUNG_NONE,    // Every object is old from birth.
  YOUNG_LOCAL,   // Only its own thread can reach a young object.
  YOUNG_SHARED,  // Any thread can.
} gyre_young_objects;

typedef struct {
  gyre_specification specification;
  const gyre_policy *policies[MAX_POLICIES];
  gyre_young_objects young;
  bool scans_static_data;
  // Runs a whole cycle. The caller is the one collector, and no handshake waits for it.
  void (*collect)(gyre_cause cause);
  // These run on a thread of the program, which holds nothing.
  void (*collect_young)(gyre_thread *thread);
  void (*pace)(gyre_thread *thread, size_t bytes);  // It is about to take blocks.
} gyre_plan;

extern const gyre_plan *gyre_active_plan;

// Fixes the settings, picks the plan and makes the heap, once. In core/plans.
void gyre_start(void);

// Runs a full collection for an allocation that has failed, and returns the bytes that were in use
// at its end. In core/plans.
size_t gyre_collect_for_memory(void);

// Gives up all that a thread holds, under the registry's lock. The thread itself, and so its
// context, may no longer exist. In core/plans.
void gyre_retire_thread(gyre_thread *thread);

// The program is doing something, which an idle collector should know. In core/plans.
void gyre_note_activity(bool may_start_thread);

// Serves a fault if it is the read barrier's, and returns whether it was. In core/relocate.
bool gyre_serve_barrier_fault(ucontext_t *context, uintptr_t address);

// Installs Gyre's handlers, once, and takes their signals out of a thread's mask. In signals.
void gyre_enable_signals(sigset_t *mask);

#endif  // GYRE_CORE_THREADS_PLAN_H_
