// Each call that Gyre makes for memory or for a thread fails in turn.

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/process/workload.h"

enum { NEVER_REACHED = 10 };

static long failing_call;
static atomic_long calls_left;
static bool keeps_failing;

static long call_or_fail(long number, void *address, size_t bytes, long a, long b, long c, long d) {
  if (number == failing_call) {
    long left = --calls_left;
    if (left == 0 || (left < 0 && keeps_failing)) return errno = ENOMEM, -1;
  }
  return syscall(number, address, bytes, a, b, c, d);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  return (void *)call_or_fail(SYS_mmap, address, bytes, protection, flags, file, offset);
}

int mprotect(void *address, size_t bytes, int protection) {
  return (int)call_or_fail(SYS_mprotect, address, bytes, protection, 0, 0, 0);
}

void *mremap(void *address, size_t bytes, size_t new_bytes, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  long target = flags & MREMAP_FIXED ? (long)va_arg(rest, void *) : 0;
  va_end(rest);
  return (void *)call_or_fail(SYS_mremap, address, bytes, (long)new_bytes, flags, target, 0);
}

static void suffer(void) {
  build_lists();
  for (int round = 0; round < 2; round++) {
    gyre_identity_hash(gyre_alloc_bytes(3 * MIB));
    gyre_collect();
    for (int i = 0; i < 32; i++) work_a_little();
  }
  bool reached = calls_left <= 0;
  failing_call = 0;
  check_all_lists();
  if (!reached) _exit(NEVER_REACHED);
  collect_until_moved();
}

static int report[2];
static long call_to_fail;

static void suffer_and_report(void) {
  dup2(report[1], STDERR_FILENO);
  failing_call = call_to_fail;
  suffer();
}

// Returns how many runs ended with a report that memory was out. The rest went on, unharmed.
static int fail_each(long call) {
  int reports = 0;
  call_to_fail = call;
  for (long nth = 1;; nth += is_emulated() ? 1 + nth / 2 : 1) {
    calls_left = nth;
    CHECK(!pipe(report));
    int outcome = await_child(start_child(suffer_and_report));
    char text[4096] = "";
    close(report[1]);
    CHECK(read(report[0], text, sizeof text - 1) >= 0 && !close(report[0]));
    if (outcome == NEVER_REACHED) return CHECK(nth > 1), reports;
    bool reported = outcome == -SIGABRT && strstr(text, "out of memory");
    if (outcome && !reported) fprintf(stderr, "call %ld: outcome %d\n%s", nth, outcome, text);
    CHECK(!outcome || reported);
    reports += reported;
  }
}

SCENARIO(Failures, OneMmap) { fail_each(SYS_mmap); }
SCENARIO(Failures, OneMprotect) { CHECK(fail_each(SYS_mprotect) == 0); }
SCENARIO(Failures, OneMremap) { CHECK(fail_each(SYS_mremap) == 0); }

SCENARIO(Failures, EveryMmapFromSomePointOn) {
  keeps_failing = true;
  CHECK(fail_each(SYS_mmap) > 0);
}

SCENARIO(Failures, EveryMprotectFromSomePointOn) {
  keeps_failing = true;
  CHECK(fail_each(SYS_mprotect) == 0);
}

static void *do_nothing(void *unused) { return unused; }

SCENARIO(Failures, NoThreadCanBeMade) {
  pthread_attr_t impossible;
  pthread_attr_init(&impossible);
  CHECK(!pthread_attr_setstacksize(&impossible, (size_t)1 << 60));
  CHECK(!pthread_setattr_default_np(&impossible));
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, do_nothing, new_list()) != 0);
  build_lists();
  while (test_stats().cycles < 2) test_litter(MIB);
  collect_until_moved();
}
