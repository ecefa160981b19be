#include "core/base/report.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <errno.h>
#include <libunwind.h>
#include <link.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/timeline.h"

enum { MAX_FRAMES = 48, MAX_SITES = 4096 };

#define FORMAT_INTO(buffer, format)                       \
  do {                                                    \
    va_list arguments;                                    \
    va_start(arguments, format);                          \
    vsnprintf(buffer, sizeof(buffer), format, arguments); \
    va_end(arguments);                                    \
  } while (0)

static gyre_warning_hook *warning_hook;
static gyre_out_of_memory_handler *out_of_memory_handler;
static uintptr_t warned_sites[MAX_SITES];

void gyre_print(const char *format, ...) {
  char text[GYRE_MESSAGE_SIZE + 64], line[sizeof text + 8];
  FORMAT_INTO(text, format);
  // Not write(), which is a cancellation point.
  syscall(SYS_write, STDERR_FILENO, line, snprintf(line, sizeof line, "gyre: %s\n", text));
}

static void print_frame(unw_cursor_t *cursor, int depth, bool with_name) {
  unw_word_t pc, offset;
  char name[160] = "";
  unw_get_reg(cursor, UNW_REG_IP, &pc);
  if (with_name) unw_get_proc_name(cursor, name, sizeof name, &offset);
  const char *file = "?";
  struct dl_find_object module;
  if (_dl_find_object((void *)pc, &module) == 0) {
    file = *module.dlfo_link_map->l_name ? module.dlfo_link_map->l_name : program_invocation_name;
    pc -= module.dlfo_link_map->l_addr;
  }
  gyre_print("  #%d %s%s(%s+%#lx)", depth, name, *name ? " " : "", file, (unsigned long)pc);
}

// libunwind takes locks of its own in these two. A snapshot needs them too, and takes the loader's
// before it stops any thread.
static bool start_at(unw_cursor_t *cursor, unw_context_t *context, int flags) {
  bool borrowed = gyre_lock_loader(), started = unw_init_local2(cursor, context, flags) >= 0;
  gyre_unlock_loader(borrowed);
  return started;
}

static bool step(unw_cursor_t *cursor) {
  bool borrowed = gyre_lock_loader(), stepped = unw_step(cursor) > 0;
  gyre_unlock_loader(borrowed);
  return stepped;
}

static void print_backtrace(ucontext_t *interrupted, bool with_names) {
  unw_context_t here;
  unw_cursor_t cursor;
  unw_getcontext(&here);
  if (interrupted ? !start_at(&cursor, (unw_context_t *)interrupted, UNW_INIT_SIGNAL_FRAME)
                  : !start_at(&cursor, &here, 0) || !step(&cursor)) {
    return;
  }
  int depth = 0;
  do {
    print_frame(&cursor, depth, with_names);
  } while (++depth < MAX_FRAMES && step(&cursor));
}

// Looking up a name calls malloc, whose lock a handler may have interrupted. So a child tries, and
// is killed if it is stuck.
static bool print_names_in_child(ucontext_t *interrupted) {
  pid_t child = _Fork();
  if (!child) {
    gyre_reset_loader_after_fork();
    print_backtrace(interrupted, true);
    _exit(0);
  }
  int status = 0;
  for (int naps = 0; child > 0 && naps < 500; naps++) {
    if (syscall(SYS_wait4, child, &status, WNOHANG, nullptr)) return !status;
    gyre_sleep_until(gyre_now() + 10 * MILLISECOND);
  }
  if (child > 0) kill(child, SIGKILL);
  return false;
}

NOINLINE void gyre_on_report(const char *message) { gyre_keep_alive(message); }

[[noreturn]] static void die(ucontext_t *context, const char *message) {
  gyre_on_report(message);
  gyre_print("fatal: %s", message);
  gyre_save_trace();
  if (!context || !print_names_in_child(context)) {
    gyre_seize_loader();  // Unwinding needs it, and its holder may be waiting for this thread.
    print_backtrace(context, !context);
    gyre_unlock_loader(false);
  }
  abort();
}

void gyre_fatal(const char *format, ...) {
  char message[GYRE_MESSAGE_SIZE];
  FORMAT_INTO(message, format);
  die(nullptr, message);
}

void gyre_fatal_in_handler(ucontext_t *context, const char *format, ...) {
  char message[GYRE_MESSAGE_SIZE];
  FORMAT_INTO(message, format);
  die(context, message);
}

void gyre_no_memory_for(const char *purpose) {
  gyre_fatal("out of memory: the kernel gave no memory for %s", purpose);
}

void gyre_emit_warning(gyre_warning warning, const char *message) {
  gyre_on_report(message);
  gyre_warning_hook *hook = LOAD(&warning_hook);
  if (hook) {
    hook(warning, message);
  } else {
    gyre_print("warning: %s", message);
    print_backtrace(nullptr, true);
  }
}

bool gyre_is_first_warning_at(const void *site) {
  for (size_t i = 0; i < MAX_SITES; i++) {
    uintptr_t *slot = &warned_sites[(hash_word((uintptr_t)site) + i) % MAX_SITES];
    if (!LOAD(slot) && COMPARE_AND_SWAP(slot, 0, (uintptr_t)site)) return true;
    if (LOAD(slot) == (uintptr_t)site) return false;
  }
  return true;
}

void gyre_out_of_memory(size_t bytes, const char *format, ...) {
  char cause[GYRE_MESSAGE_SIZE - 16], message[GYRE_MESSAGE_SIZE];
  FORMAT_INTO(cause, format);
  snprintf(message, sizeof message, "out of memory: %s", cause);
  gyre_out_of_memory_handler *handler = LOAD(&out_of_memory_handler);
  if (!handler) die(nullptr, message);
  handler(bytes, message);
  errno = ENOMEM;
}

gyre_warning_hook *gyre_set_warning_hook(gyre_warning_hook *hook) {
  return EXCHANGE(&warning_hook, hook);
}

gyre_out_of_memory_handler *gyre_set_out_of_memory_handler(gyre_out_of_memory_handler *handler) {
  return EXCHANGE(&out_of_memory_handler, handler);
}
