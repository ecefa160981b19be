// Settings, collection on request, and reports.

#ifndef GYRE_CONTROL_H_
#define GYRE_CONTROL_H_

#include <gyre/ref.h>

GYRE_BEGIN_DECLARATIONS

typedef enum gyre_plan_id {
  GYRE_PLAN_DEFAULT,
  GYRE_PLAN_CONCURRENT,
  GYRE_PLAN_GENERATIONAL,
  GYRE_PLAN_CONSERVATIVE,
} gyre_plan_id;

// A member left zero takes its value from the environment variable beside it, or its default.
typedef struct gyre_options {
  gyre_plan_id plan;       // GYRE_PLAN
  size_t max_heap;         // GYRE_MAX_HEAP
  bool stress;             // GYRE_STRESS
  bool verify;             // GYRE_VERIFY
  bool log;                // GYRE_LOG
  const char *trace;       // GYRE_TRACE. The path is copied.
  bool manual_finalizers;  // No finalizer thread: the program calls gyre_run_finalizers.
  gyre_tagging tagging;    // By default, a word whose low four bits are zero is a reference.
  const char *snapshot;    // GYRE_SNAPSHOT. The path is copied.
} gyre_options;

// Call it before Gyre is otherwise used.
GYRE_API void gyre_configure(const gyre_options *options) __attribute__((nonnull));

// The settings in force.
GYRE_API void gyre_get_options(gyre_options *options) __attribute__((nonnull));

// A whole cycle, compaction included. Returns when it is done.
GYRE_API void gyre_collect(void);

// Collects young objects only: under the default plan, this thread's, with no pause for others.
GYRE_API void gyre_collect_local(void);

// Called, with the heap intact, when a size overflows or does not fit after a full collection. If
// it returns, the allocation returns NULL; it may also longjmp or throw. With no handler, Gyre
// prints `message` and aborts. Returns the previous handler.
//
// It is also called when there is no memory to note a retain, a hash, a finalizer, a fibre, or a
// range of roots or code. If it returns, that call does nothing, sets errno and returns zero.
typedef void gyre_out_of_memory_handler(size_t bytes, const char *message);
GYRE_API gyre_out_of_memory_handler *gyre_set_out_of_memory_handler(
    gyre_out_of_memory_handler *handler);

typedef enum gyre_warning {
  GYRE_WARNING_INVALID_REFERENCE,   // A barrier was given an interior or computed pointer.
  GYRE_WARNING_NOT_AN_OBJECT,       // Another call was given something that is no object.
  GYRE_WARNING_OVER_RELEASE,        // An object was released more often than it was retained.
  GYRE_WARNING_RESURRECTION,        // A finalizer made a dead object reachable.
  GYRE_WARNING_UNPUBLISHED,         // A thread used another's local object.
  GYRE_WARNING_UNREGISTERED_FIELD,  // A reference was stored where Gyre does not look.
} gyre_warning;

// Takes every warning, on the thread that caused it, in place of the default, which prints the
// message and a backtrace. Returns the previous hook.
typedef void gyre_warning_hook(gyre_warning warning, const char *message);
GYRE_API gyre_warning_hook *gyre_set_warning_hook(gyre_warning_hook *hook);

// Does nothing, before each warning and each fatal error. Set a breakpoint on it.
GYRE_API void gyre_on_report(const char *message);

GYRE_END_DECLARATIONS

#endif  // GYRE_CONTROL_H_
