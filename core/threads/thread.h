// What Gyre keeps for each attached thread.

#ifndef GYRE_CORE_THREADS_THREAD_H_
#define GYRE_CORE_THREADS_THREAD_H_

#include <sys/types.h>
#include <ucontext.h>

#include "core/base/report.h"
#include "core/base/stats.h"
#include "core/base/vector.h"
#include "core/heap/sweep.h"
#include "core/threads/activity.h"
#include "core/threads/checkers.h"

// What a thread's barriers are doing. The first three change only in handshakes.
enum {
  WHILE_MARKING = 1,
  ONCE_SCANNED = 2,  // Marking has seen this thread's stack, so what it publishes is born marked.
  WHILE_NOTING = 4,
  WHILE_FINALIZING = 8,
  CONDITION_SETS = 16,
};

// Where a lane of the nursery has got to in its search for holes.
typedef struct {
  gyre_block *block;
  uintptr_t start;        // Of the block.
  uintptr_t first_local;  // No object before this is local.
  size_t next_granule;
  size_t yield;         // Bytes that the block has given so far.
  gyre_occupancy used;  // As of when it took the block.
  uint64_t beyond;      // All ones, for a search that reads past that.
} gyre_lane;

typedef struct {
  gyre_lane small;   // Its hole is the context's [bump, limit).
  gyre_lane medium;  // Larger objects have their own, so that they skip no small holes.
  uintptr_t medium_bump, medium_limit;
  gyre_block *ready, *spent;  // Blocks with and without a visit to come before the next collection.
  gyre_block *spent_global;   // From this one on, the spent blocks hold no local object.
  gyre_block *large;          // Local large objects.
  size_t large_count;         // No fewer than are in that list.
  size_t consumed, budget;  // Bytes handed out since the last collection, and due before the next.
  size_t consumed_large;    // The part of that in large objects.
  size_t promoted;          // Bytes of those that have become global.
  size_t survived;          // The part of that which its last collection found alive.
  size_t consumed_counted, promoted_counted;  // How much of each the statistics have.
  size_t root_bytes;          // How much its last collection read to find the survivors.
  unsigned confidence;        // Grows with each traced round in a row of which nearly all survived.
  unsigned wholesale_rounds;  // To come, with this one; see core/local/wholesale.h.
  bool dies_young;            // Little of the last round survived.
  bool allocated_lately;      // Since the last cycle began.
  bool holds_pinning_objects;
  gyre_vector worklist;  // Has room for every local object, so that publishing cannot fail.
} gyre_nursery;

enum { BUFFER_CAPACITY = 63, MAX_NESTED_HANDLERS = 4 };

typedef struct {
  size_t count;
  uintptr_t items[BUFFER_CAPACITY];
} gyre_buffer;

// Where a thread is while its roots are read.
typedef struct {
  uintptr_t stack_pointer;
  const ucontext_t *context;  // If a signal interrupted it; otherwise its registers are spilled.
  uintptr_t alternate_top;    // If it is on an alternate signal stack.
} gyre_stop;

typedef struct {
  uintptr_t low, pointer, high;
  void *fake_stack;
} gyre_suspended_stack;

struct gyre_fibre {
  uintptr_t low, high;
  uintptr_t stack_pointer;  // `high` while it has nothing to scan: it is new, or it is running.
  bool running;
  size_t index;  // In the list of fibres, under its lock.
  // Those of AddressSanitizer, as of when it was last suspended. Written under the same lock.
  gyre_vector fake_frames;
  unsigned valgrind_stack;
};

// The thread itself writes all of this, or the collector while it holds the thread; see
// signals/handshake.h. The exceptions are marked.
typedef struct gyre_thread {
  const void *ring[GYRE_RING_ENTRIES];  // First, since it is aligned to twice its size.
  gyre_context *context;
  unsigned conditions;
  uint32_t epoch;     // The last cycle whose marking this thread knows to have ended.
  uint32_t status;    // Anyone, atomically.
  uint32_t shut_out;  // Anyone. While it is 1, another thread forks, and this may not enter Gyre.
  alignas(uintptr_t) pid_t id;
  pthread_t handle;
  struct gyre_thread *next, **link;  // Under the registry's lock.
  uintptr_t stack_low, stack_high;   // Of the stack that it is on.
  gyre_fibre *fibre;                 // NULL if that is its own.
  gyre_suspended_stack home;         // Its own, while it is on a fibre.
  void *fake_stack;                  // AddressSanitizer's, if it has one.
  gyre_stop stop;
  uint8_t unfinished[GYRE_MAX_INLINE_SIZE / GYRE_GRANULE];
  const ucontext_t *interrupted[MAX_NESTED_HANDLERS];  // By handlers of the program's.
  unsigned handler_depth;
  gyre_tally *tally;
  gyre_nursery nursery;
  gyre_buffer shaded, noted;
  gyre_vector retained_garbage;  // By the finalizer that is running.
  uint64_t next_assist;          // The time before which it need not help with marking again.
  gyre_activity activity;
  gyre_warning warning;
  char warning_text[GYRE_MESSAGE_SIZE];  // Empty, or waiting for the thread to hold nothing.
} gyre_thread;

GYRE_API extern THREAD_LOCAL gyre_context gyre_this_context;

// For enter_gyre. Attaches this thread and starts Gyre, if either is still to do, and waits while
// another thread forks.
gyre_thread *gyre_get_ready(void);

// Between these two no handshake reaches the thread, so the phase that it sees stays true. It must
// not call malloc or the program there, or wait for anything but Gyre's locks.
GYRE_INLINE gyre_thread *enter_gyre(void) {
  gyre_hold_handshakes(&gyre_this_context);
  return LIKELY(gyre_this_context.ready) ? gyre_this_context.ready : gyre_get_ready();
}
GYRE_INLINE void leave_gyre(void) { gyre_allow_handshakes(&gyre_this_context); }

// Lets the fast paths see as much of the heap as there is now, unless every store is to be checked.
void gyre_update_window(gyre_thread *thread);

// Tells the fast paths what the thread's conditions ask of them.
void gyre_show_conditions(gyre_thread *thread);

GYRE_INLINE void clear_ring(gyre_thread *thread) { memset(thread->ring, 0, sizeof thread->ring); }

// With GYRE_VERIFY, warns if the ring shows a load from another thread's local object. No handshake
// may come meanwhile, since it could take an object's block away from this one.
void gyre_check_ring(gyre_thread *thread);

// The warning is given when the thread next leaves Gyre.
PRINTF_LIKE(3) void gyre_warn(gyre_thread *thread, gyre_warning warning, const char *format, ...);
void gyre_give_waiting_warning(gyre_thread *thread);

// Warns that `thread` has used an object that is local to another.
void gyre_warn_unpublished(gyre_thread *thread, uintptr_t address, const char *use);

#endif  // GYRE_CORE_THREADS_THREAD_H_
