// Warnings and fatal errors, and the calls whose meaning Gyre cannot honour.

#include <stdio.h>
#include <stdlib.h>

#include "compat/compat.h"

typedef void warning_fn(char *format, uintptr_t argument);
typedef void abort_fn(const char *message);

static void print_warning(char *format, uintptr_t argument) { dprintf(2, format, argument); }
static void print_error(const char *message) {
  if (message) dprintf(2, "gyre: %s\n", message);
}

SETTING(warning_fn *, warn_proc, print_warning)
SETTING(abort_fn *, abort_func, print_error)

GYRE_API void GC_ignore_warn_proc([[maybe_unused]] char *format,
                                  [[maybe_unused]] uintptr_t argument) {}

void compat_warn(const char *format, uintptr_t argument) {
  GC_get_warn_proc()((char *)format, argument);
}

void compat_stop(const char *call, const char *why) {
  char message[256];
  snprintf(message, sizeof message, "%s %s", call, why);
  gyre_on_report(message);
  GC_get_abort_func()(message);
  abort();
}

void *compat_need(void *memory) {
  if (!memory) compat_stop("malloc", "has no memory for libgc's tables");
  return memory;
}

GYRE_API void GC_abort_on_oom(void) {
  print_error("out of memory");
  exit(EXIT_FAILURE);
}

#define NOT_SUPPORTED "is not supported by Gyre's libgc.so.1"
#define UNSUPPORTED(name) \
  GYRE_API void GC_##name(void) { compat_stop("GC_" #name, NOT_SUPPORTED); }

// A switch that may be left off.
#define UNSUPPORTED_SWITCH(name)                         \
  GYRE_API int GC_get_##name(void) { return 0; }         \
  GYRE_API void GC_set_##name(int on) {                  \
    if (on) compat_stop("GC_set_" #name, NOT_SUPPORTED); \
  }

UNSUPPORTED_SWITCH(find_leak)
UNSUPPORTED_SWITCH(pages_executable)

UNSUPPORTED(set_stackbottom)
UNSUPPORTED(set_suspend_signal)
UNSUPPORTED(set_thr_restart_signal)
UNSUPPORTED(set_on_thread_event)
UNSUPPORTED(stop_world_external)
UNSUPPORTED(start_world_external)
UNSUPPORTED(suspend_thread)
UNSUPPORTED(resume_thread)
UNSUPPORTED(is_thread_suspended)

UNSUPPORTED(is_marked)
UNSUPPORTED(clear_mark_bit)
UNSUPPORTED(enumerate_reachable_objects_inner)

UNSUPPORTED(finalize_all)
UNSUPPORTED(set_await_finalize_proc)
UNSUPPORTED(init_finalized_malloc)
UNSUPPORTED(finalized_malloc)
UNSUPPORTED(register_disclaim_proc)
UNSUPPORTED(set_toggleref_func)
UNSUPPORTED(toggleref_add)

UNSUPPORTED(init_gcj_malloc)
UNSUPPORTED(gcj_malloc)
UNSUPPORTED(gcj_malloc_ignore_off_page)

UNSUPPORTED(same_obj)
UNSUPPORTED(pre_incr)
UNSUPPORTED(post_incr)
UNSUPPORTED(get_full_gc_total_time)
