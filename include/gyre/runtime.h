// For runtimes that build their own object model on Gyre: looking objects up, allocating in
// batches, and taking part in the conservative plan's cycles.

#ifndef GYRE_RUNTIME_H_
#define GYRE_RUNTIME_H_

#include <gyre/alloc.h>

GYRE_BEGIN_DECLARATIONS

typedef struct gyre_object_info {
  void *start;
  size_t bytes;  // All may be used. No fewer than were asked for.
  bool conservative;
  const gyre_traced_type *type;  // NULL unless it is from gyre_alloc_traced.
} gyre_object_info;

// Describes the object that `pointer` points at or into, or returns false if there is none. It
// takes no lock, so hooks and trace callbacks may call it.
GYRE_API bool gyre_inspect(const void *pointer, gyre_object_info *info);

// Allocates one or more objects of `bytes` each, with no byte to spare past their ends, and stores
// the first in `*head` before any collection can see the rest. Each one's first word points to the
// next, and the last one's is NULL. Unless they are conservative, those words keep nothing alive.
// Plans that move objects give one at a time.
GYRE_API void gyre_alloc_chain(void **head, size_t bytes, bool conservative);

// Changes the heap's limit, to no more than it was at the start. 0 restores that.
GYRE_API void gyre_set_max_heap(size_t bytes);

// From within gyre_call_blocking, calls `call(argument)`, which may use Gyre and must return.
GYRE_API void *gyre_call_unblocked(void *(*call)(void *), void *argument);

typedef struct gyre_stack {
  const void *low, *high;
} gyre_stack;

// Changes which memory Gyre takes for this thread's stack, and returns what it was. Whenever its
// roots are read, the thread must be running there, so call this in the hooks `begin` and `end`.
GYRE_API gyre_stack gyre_exchange_stack(gyre_stack stack);

// The signal by which Gyre interrupts a thread. No attached thread may block it.
GYRE_API int gyre_handshake_signal(void);

// gyre_visit_pinned, for each aligned word of a range.
GYRE_API void gyre_visit_pinned_range(gyre_visitor *visitor, const void *begin, const void *end);

typedef enum gyre_cycle_cause {
  GYRE_CAUSE_GROWTH,
  GYRE_CAUSE_REQUEST,
  GYRE_CAUSE_IDLE,
  GYRE_CAUSE_NO_MEMORY,
  GYRE_CAUSE_SNAPSHOT,  // No cycle: the roots are only read, and `marked` is not called.
} gyre_cycle_cause;

// They run in this order, on the thread that collects, and any may be NULL. None may allocate from
// Gyre. The middle three run while the other threads are stopped, so they must not call malloc or
// take a lock that one of those could hold: `begin` is the place to take it.
typedef struct gyre_cycle_hooks {
  // Returns whether the cycle is to run. If not, no other hook is called.
  bool (*begin)(gyre_cycle_cause cause);
  // Visits more roots.
  void (*roots)(gyre_visitor *visitor);
  // Visits as much of a range of static data as is to be a root. By default, all is.
  void (*static_data)(gyre_visitor *visitor, const char *begin, const char *end);
  // All that is reachable has been marked. It may call the three functions below.
  void (*marked)(void);
  // What was not marked has been freed.
  void (*end)(void);
} gyre_cycle_hooks;

// For the conservative plan only. `hooks` must stay valid; NULL removes them.
GYRE_API void gyre_set_cycle_hooks(const gyre_cycle_hooks *hooks);

// Whether `pointer` points at or into an object that has not been marked.
GYRE_API bool gyre_is_unmarked(const void *pointer);

// Marks an object, and all that it leads to.
GYRE_API void gyre_mark(const void *pointer);

// Marks all that an object leads to, which includes itself only if it is on a cycle. Its references
// to itself count as one unless `ignores_self`.
GYRE_API void gyre_mark_referents(const void *pointer, bool ignores_self);

GYRE_END_DECLARATIONS

#endif  // GYRE_RUNTIME_H_
