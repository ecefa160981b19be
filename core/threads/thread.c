#include "core/threads/thread.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/guarded.h"
#include "core/threads/plan.h"

void gyre_update_window(gyre_thread *thread) {
  gyre_context *context = thread->context;
  context->window_base = gyre_heap.base;
  context->side_bias = gyre_heap.side_bias;
  context->sides = side_of(gyre_heap.base);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  bool checks_all = gyre_settings.verify || thread->conditions & WHILE_FINALIZING;
  context->window_size = checks_all ? 0 : heap_size();
  gyre_show_conditions(thread);
}

void gyre_show_conditions(gyre_thread *thread) {
  gyre_context *context = thread->context;
  context->logs_weak_reads = thread->conditions & WHILE_MARKING;
  context->old_granules =
      policies_of(thread)->ignores_old_stores ? context->window_size / GRANULE : 0;
}

void gyre_warn(gyre_thread *thread, gyre_warning warning, const char *format, ...) {
  if (thread->warning_text[0]) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(thread->warning_text, sizeof thread->warning_text, format, arguments);
  va_end(arguments);
  thread->warning = warning;
  thread->context->attention = 1;
}

void gyre_give_waiting_warning(gyre_thread *thread) {
  if (!thread->warning_text[0]) return;
  char text[sizeof thread->warning_text];
  gyre_warning warning = thread->warning;
  memcpy(text, thread->warning_text, sizeof text);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  thread->warning_text[0] = 0;
  gyre_emit_warning(warning, text);
}

typedef struct {
  char text[48];
} thread_name;

// By system calls alone, since libc's are cancellation points.
static thread_name name_of(pid_t id) {
  char path[48], name[20] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/comm", id);
  long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    syscall(SYS_read, file, name, sizeof name - 1);
    syscall(SYS_close, file);
  }
  name[strcspn(name, "\n")] = 0;
  thread_name result;
  snprintf(result.text, sizeof result.text, "%d \"%s\"", id, name);
  return result;
}

void gyre_warn_unpublished(gyre_thread *thread, uintptr_t address, const char *use) {
  gyre_thread *owner = owner_at(address);
  union {
    uintptr_t word;
    pid_t id;
  } read = {};
  if (owner) gyre_try_read(&read.word, &owner->id, 1);  // It may be exiting.
  gyre_warn(thread, GYRE_WARNING_UNPUBLISHED,
            "thread %s %s %#lx, which is local to thread %s; before an object goes to another "
            "thread, store it in a shared field or retain it",
            name_of(thread->id).text, use, (unsigned long)address, name_of(read.id).text);
}

void gyre_check_ring(gyre_thread *thread) {
  if (!gyre_settings.verify || !heap_size() || gyre_active_plan->young != YOUNG_LOCAL) return;
  for (size_t i = 0; i < GYRE_RING_ENTRIES; i++) {
    uintptr_t field = (uintptr_t)thread->ring[i];
    if (in_heap(field) && is_local(field) && owner_at(field) != thread) {
      gyre_warn_unpublished(thread, field, "loaded the field at");
    }
  }
}
