// Control groups are looked for where systemd and the container runtimes mount them. Finding them
// in /proc/self/mountinfo would take longer than the rest of start-up.

#include "core/base/limits.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysinfo.h>
#include <unistd.h>

constexpr size_t UNLIMITED = SIZE_MAX;

enum { MAX_PATH = 1024, MAX_MEMBERSHIPS = 4096 };

// Leaves `text` empty if there is no such file.
static void read_file(const char *directory, const char *name, char *text, size_t room) {
  char path[MAX_PATH];
  text[0] = 0;
  if (snprintf(path, sizeof path, "%s/%s", directory, name) >= MAX_PATH) return;
  int cancellation;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    ssize_t length = read(file, text, room - 1);
    text[length > 0 ? length : 0] = 0;
    close(file);
  }
  pthread_setcancelstate(cancellation, nullptr);
}

typedef struct {
  size_t first, second;
} numbers;

// "max", "-1", 0 and a missing number all mean that there is no limit.
static numbers read_numbers(const char *directory, const char *name) {
  char text[64], *rest;
  read_file(directory, name, text, sizeof text);
  long long first = strtoll(text, &rest, 10), second = strtoll(rest, nullptr, 10);
  return (numbers){first > 0 ? (size_t)first : UNLIMITED, second > 0 ? (size_t)second : UNLIMITED};
}

static size_t memory_limit(const char *group, bool unified) {
  return read_numbers(group, unified ? "memory.max" : "memory.limit_in_bytes").first;
}

static size_t core_limit(const char *group, bool unified) {
  numbers read = read_numbers(group, unified ? "cpu.max" : "cpu.cfs_quota_us");
  if (read.first == UNLIMITED) return UNLIMITED;
  size_t period = unified ? read.second : read_numbers(group, "cpu.cfs_period_us").first;
  return period == UNLIMITED ? UNLIMITED : (read.first + period - 1) / period;
}

typedef size_t limit_fn(const char *group, bool unified);

// A group's ancestors limit it too. In a container the mount may be the group itself, and then only
// the last step finds anything.
static size_t least_on_path(const char *hierarchy, const char *path, limit_fn *limit) {
  char group[MAX_PATH];
  size_t mount_length =
      snprintf(group, sizeof group, "/sys/fs/cgroup%s%s", *hierarchy ? "/" : "", hierarchy);
  if (strcmp(path, "/") != 0) snprintf(group + mount_length, MAX_PATH - mount_length, "%s", path);
  for (size_t least = UNLIMITED;;) {
    least = min_size(least, limit(group, !*hierarchy));
    char *slash = strrchr(group + mount_length, '/');
    if (!slash) return least;
    *slash = 0;
  }
}

static bool is_listed(const char *controller, char *list) {
  while (list) {
    if (!strcmp(strsep(&list, ","), controller)) return true;
  }
  return false;
}

// A line is "number:controllers:path". Version 2's lists none, and has those that no other does.
static size_t group_limit(const char *controller, limit_fn *limit) {
  char text[MAX_MEMBERSHIPS];
  read_file("/proc/self", "cgroup", text, sizeof text);
  const char *unified_path = nullptr;
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line) continue;
    if (!*controllers) unified_path = line;
    if (is_listed(controller, controllers)) return least_on_path(controller, line, limit);
  }
  return unified_path ? least_on_path("", unified_path, limit) : UNLIMITED;
}

size_t gyre_usable_memory(void) {
  struct sysinfo machine;
  size_t installed =
      sysinfo(&machine) ? UNLIMITED : (machine.totalram + machine.totalswap) * machine.mem_unit;
  return min_size(installed, group_limit("memory", memory_limit));
}

unsigned gyre_usable_cores(void) {
  cpu_set_t cores[8];
  if (sched_getaffinity(0, sizeof cores, cores)) return 1;
  return (unsigned)min_size(CPU_COUNT_S(sizeof cores, cores), group_limit("cpu", core_limit));
}
