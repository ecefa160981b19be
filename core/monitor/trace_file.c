// By system calls where libc's are cancellation points.

#include "core/monitor/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/os.h"
#include "core/base/paths.h"
#include "core/base/report.h"
#include "core/base/settings.h"
#include "core/monitor/trace_event.h"

enum { UNOPENED, OPENING, OPEN, CLOSED };

static struct {
  uint32_t state, appending;
  int descriptor;  // 0 if there is none.
  struct stat identity;
  gyre_path path;
} file;

static const char taken[] = "another process is writing it; put %p in the name";

// Each of these three returns NULL, or what went wrong.
static const char *write_all(const char *text, const char *end) {
  for (long written; text < end; text += written) {
    if ((written = syscall(SYS_write, file.descriptor, text, end - text)) > 0) continue;
    int error = written ? errno : EIO;
    // Passing RLIMIT_FSIZE also raises a signal, which would end the program.
    uint64_t raised = bit_run(SIGXFSZ - 1, 1);
    if (error == EFBIG) {
      syscall(SYS_rt_sigtimedwait, &raised, nullptr, &(struct timespec){}, sizeof raised);
    }
    return strerrordesc_np(error);
  }
  return nullptr;
}

// A pipe is refused, since its reader could hold up a thread in the middle of a collection.
static const char *begin_file(void) {
  if (fstat(file.descriptor, &file.identity)) return strerrordesc_np(errno);
  if (!S_ISREG(file.identity.st_mode)) return "it is not a regular file";
  if (flock(file.descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) return taken;
  if (ftruncate(file.descriptor, 0)) return strerrordesc_np(errno);
  char text[MAX_EVENT_TEXT];
  return write_all(text, gyre_format_trace_opening(text, getpid()));
}

static const char *open_file(void) {
  int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
  int opened = (int)syscall(SYS_openat, AT_FDCWD, file.path.text, flags, 0666);
  if (opened < 0) return errno == ENXIO ? "it is not a regular file" : strerrordesc_np(errno);
  // If the program has closed a standard stream, what it prints must not come here.
  file.descriptor = opened > STDERR_FILENO ? opened : fcntl(opened, F_DUPFD_CLOEXEC, 3);
  if (file.descriptor != opened) syscall(SYS_close, opened);
  const char *problem = begin_file();
  if (problem) syscall(SYS_close, EXCHANGE(&file.descriptor, 0));
  return problem;
}

static void give_up(const char *problem) {
  gyre_print("GYRE_TRACE: the trace ends here: cannot write %.400s: %s", file.path.text, problem);
}

void gyre_open_trace_file(void) {
  gyre_path_for_this_process(gyre_settings.trace, &file.path);
  const char *problem = open_file();
  if (problem == taken) {  // Not fatal, since a program that another starts inherits the setting.
    give_up(problem);
  } else if (problem) {
    gyre_fatal("GYRE_TRACE: cannot write %.400s: %s", file.path.text, problem);
  }
  STORE(&file.state, problem ? CLOSED : OPEN);
}

// A program may close descriptors that it knows nothing of, and the number may then be another's.
static bool is_still_ours(void) {
  struct stat now;
  return !fstat(file.descriptor, &now) && now.st_dev == file.identity.st_dev &&
         now.st_ino == file.identity.st_ino;
}

static const char *write_if_ours(const char *text, const char *end) {
  return is_still_ours() ? write_all(text, end) : "the program has closed it";
}

void gyre_append_to_trace(const char *text, const char *end) {
  if (text == end) return;
  const char *problem = nullptr;
  FETCH_ADD(&file.appending, 1);
  if (COMPARE_AND_SWAP(&file.state, UNOPENED, OPENING)) {
    problem = open_file();
    if (!problem) STORE(&file.state, OPEN);
  }
  while (!problem && LOAD(&file.state) == OPENING) sched_yield();
  if (LOAD(&file.state) == OPEN) problem = write_if_ours(text, end);
  if (problem && EXCHANGE(&file.state, CLOSED) != CLOSED) give_up(problem);
  FETCH_SUB(&file.appending, 1);
}

void gyre_close_trace_file(uint64_t deadline) {
  if (!COMPARE_AND_SWAP(&file.state, OPEN, CLOSED)) return;
  while (LOAD(&file.appending)) {
    if (gyre_now() >= deadline) return;
    sched_yield();
  }
  static const char closing[] = TRACE_CLOSING;
  const char *problem = write_if_ours(closing, closing + strlen(closing));
  if (problem) give_up(problem);
}

void gyre_leave_trace_file_to_parent(void) {
  if (file.descriptor && is_still_ours()) syscall(SYS_close, file.descriptor);
  file.descriptor = 0;
  file.state = gyre_path_for_this_process(gyre_settings.trace, &file.path) ? UNOPENED : CLOSED;
  file.appending = 0;
}
