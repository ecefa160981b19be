#include "bench/driver/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SAMPLE_MS = 25, WATCH_MS = 1000, MAX_ARGUMENTS = 8 };

static pid_t fork_child(void) {
  pid_t child = fork();
  if (child < 0) die("cannot fork: %m");
  if (!child) prctl(PR_SET_PDEATHSIG, SIGKILL);
  return child;
}

static void become(const char *program, char *const *arguments, const char *plan, int output) {
  char *argv[MAX_ARGUMENTS] = {(char *)program};
  for (int i = 0; arguments[i]; i++) argv[i + 1] = arguments[i];
  if (plan) setenv("GYRE_PLAN", plan, true);
  dup2(output, STDOUT_FILENO);
  execv(program, argv);
  perror(program);
  _exit(127);
}

static void sample_rss(pid_t child, double seconds, result *timeline) {
  char path[MAX_NAME];
  snprintf(path, sizeof path, "/proc/%d/statm", child);
  FILE *file = fopen(path, "r");
  if (!file) return;
  double pages;
  if (fscanf(file, "%*s %lf", &pages) == 1 && pages) {
    append(&timeline->seconds, seconds);
    append(&timeline->rss_mib, pages * sysconf(_SC_PAGESIZE) / MEBIBYTE);
  }
  fclose(file);
}

// Reads until the child closes its output. Returns NULL if the time runs out first.
static char *watch(pid_t child, int from, long timeout_seconds, result *timeline) {
  char *text, buffer[4096];
  size_t length;
  FILE *output = checked(open_memstream(&text, &length));
  uint64_t start = now_ns();
  bool ended = false;
  for (double seconds; !ended && (seconds = (now_ns() - start) / 1e9) < timeout_seconds;) {
    if (timeline) sample_rss(child, seconds, timeline);
    struct pollfd waiting = {.fd = from, .events = POLLIN};
    if (poll(&waiting, 1, timeline ? SAMPLE_MS : WATCH_MS) <= 0) continue;
    ssize_t count = read(from, buffer, sizeof buffer);
    ended = count <= 0;
    if (!ended) fwrite(buffer, 1, count, output);
  }
  fclose(output);
  if (ended) return text;
  free(text);
  return nullptr;
}

static double milliseconds(struct timeval time) { return time.tv_sec * 1e3 + time.tv_usec / 1e3; }

outcome run_process(const char *program, char *const *arguments, const char *plan,
                    long timeout_seconds, result *timeline) {
  int ends[2], status;
  if (pipe2(ends, O_CLOEXEC)) die("cannot make a pipe: %m");
  if (timeline) timeline->seconds.count = timeline->rss_mib.count = 0;
  malloc_trim(0);  // The child's peak RSS starts from ours, which a long output may have raised.
  uint64_t start = now_ns();
  pid_t child = fork_child();
  if (!child) become(program, arguments, plan, ends[1]);
  close(ends[1]);
  char *output = watch(child, ends[0], timeout_seconds, timeline);
  if (!output) kill(child, SIGKILL);
  struct rusage usage;
  if (wait4(child, &status, 0, &usage) < 0) die("cannot wait for %s: %m", program);
  outcome done = {.output = output,
                  .resources = {(now_ns() - start) / 1e6,
                                milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
                                usage.ru_maxrss / 1024.0}};
  close(ends[0]);
  if (!output) {
    snprintf(done.failure, MAX_NAME, "took more than %ld s", timeout_seconds);
  } else if (WIFSIGNALED(status)) {
    snprintf(done.failure, MAX_NAME, "died: %s", strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status)) {
    snprintf(done.failure, MAX_NAME, "exited with %d", WEXITSTATUS(status));
  }
  return done;
}

void clear_settings(void) {
  static const char *const prefixes[] = {"GYRE_", "GC_", "MIMALLOC_", "MALLOC_", "GLIBC_TUNABLES"};
  for (size_t i = 0; i < LENGTH(prefixes); i++) {
    for (char **entry = environ; *entry; entry++) {
      if (strncmp(*entry, prefixes[i], strlen(prefixes[i])) != 0 || !strchr(*entry, '=')) continue;
      char *name = checked(strndup(*entry, strcspn(*entry, "=")));
      fprintf(stderr, "bench: ignoring %s, to measure default settings\n", name);
      unsetenv(name);
      free(name);
      entry--;  // The later ones have moved down.
    }
  }
}

// In a child, because a process's peak RSS starts from that of its parent.
void warm_memory(long mebibytes) {
  pid_t child = fork_child();
  if (child) {
    waitpid(child, nullptr, 0);
    return;
  }
  // Small and huge pages may come from different memory.
  const int kinds[] = {MADV_NOHUGEPAGE, MADV_HUGEPAGE};
  size_t bytes = (size_t)mebibytes * MEBIBYTE / LENGTH(kinds), page = sysconf(_SC_PAGESIZE);
  for (size_t i = 0; i < LENGTH(kinds); i++) {
    char *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) break;
    madvise(memory, bytes, kinds[i]);
    for (size_t at = 0; at < bytes; at += page) ((volatile char *)memory)[at] = 1;
  }
  _exit(0);
}
