#include "tests/process/injection.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long failing_call, calls_left, failures;
static atomic_bool keeps_failing;

void inject_failure(long call, long nth, bool and_the_rest) {
  calls_left = nth;
  keeps_failing = and_the_rest;
  failing_call = call;
}

void stop_injecting(void) { failing_call = 0; }
long injected_failures(void) { return failures; }

static bool fails(long call) {
  if (call != failing_call) return false;
  long left = --calls_left;
  bool failing = left == 0 || (left < 0 && keeps_failing);
  failures += failing;
  return failing;
}

static long call_or_fail(long number, void *address, size_t bytes, long a, long b, long c, long d) {
  if (fails(number)) return errno = ENOMEM, -1;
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
