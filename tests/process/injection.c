#include "tests/process/injection.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
  const long call;
  atomic_long left;
  atomic_bool armed, and_the_rest;
} plans[] = {{.call = SYS_mmap}, {.call = SYS_mprotect}, {.call = SYS_mremap}, {.call = SYS_clone}};
enum { PLANS = sizeof plans / sizeof plans[0] };

static atomic_long failures;

static size_t index_of(long call) {
  size_t i = 0;
  while (plans[i].call != call) i++;
  return i;
}

void inject_failure(long call, long nth, bool and_the_rest) {
  size_t i = index_of(call);
  plans[i].left = nth;
  plans[i].and_the_rest = and_the_rest;
  plans[i].armed = true;
}

void stop_injecting(void) {
  for (size_t i = 0; i < PLANS; i++) plans[i].armed = false;
}

long injected_failures(void) { return failures; }

static bool fails(long call) {
  size_t i = index_of(call);
  if (!plans[i].armed) return false;
  long left = --plans[i].left;
  bool failing = left == 0 || (left < 0 && plans[i].and_the_rest);
  failures += failing;
  return failing;
}

static void (*_Atomic before_thread)(void);

void before_next_thread(void (*call)(void)) { before_thread = call; }

// The linker sends every thread that Gyre makes through here, for itself or for the program.
int __real_gyre_create_pthread(void *thread, void *attributes, void *start, void *argument);
int __wrap_gyre_create_pthread(void *thread, void *attributes, void *start, void *argument);
int __wrap_gyre_create_pthread(void *thread, void *attributes, void *start, void *argument) {
  void (*call)(void) = atomic_exchange(&before_thread, nullptr);
  if (call) call();
  return fails(SYS_clone) ? EAGAIN
                          : __real_gyre_create_pthread(thread, attributes, start, argument);
}

static thread_local void (*before_blocking)(void);

void before_blocking_signals(void (*call)(void)) { before_blocking = call; }

sigset_t __real_gyre_block_signals(void);
sigset_t __wrap_gyre_block_signals(void);
sigset_t __wrap_gyre_block_signals(void) {
  void (*call)(void) = before_blocking;
  before_blocking = nullptr;
  if (call) call();
  return __real_gyre_block_signals();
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
