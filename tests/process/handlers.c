// The program's own handlers and masks.

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "tests/process/workload.h"

static sigjmp_buf landing;
static void *volatile fault_address;
static volatile sig_atomic_t faults, was_on_alternate_stack;
static int *volatile near_null = (int *)8;

extern char *__libc_stack_end;

static void on_fault(int signal, siginfo_t *info, void *context) {
  CHECK(signal == SIGSEGV && context);
  stack_t stack;
  sigaltstack(nullptr, &stack);
  was_on_alternate_stack = stack.ss_flags & SS_ONSTACK;
  fault_address = info->si_addr;
  faults++;
  // It looks like a pointer into the first stack, beyond where that can grow to.
  char *volatile stale = __libc_stack_end - 8 * MIB;
  work_until_fault();
  CHECK(stale);
  siglongjmp(landing, 1);
}

static void handle_faults(int flags) {
  if (flags) CHECK(!sigaltstack(&(stack_t){.ss_sp = malloc(MIB), .ss_size = MIB}, nullptr));
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | flags}, now;
  sigfillset(&action.sa_mask);
  CHECK(!sigaction(SIGSEGV, &action, nullptr) && !sigaction(SIGSEGV, nullptr, &now));
  CHECK(now.sa_sigaction == on_fault);
}

static void check_only_real_faults_arrive(bool on_alternate_stack) {
  for (volatile int round = 0; round < 2; round++) {
    work_until_fault();
    CHECK(faults == round);
    if (!sigsetjmp(landing, 1)) *near_null = 1;
    CHECK(faults == round + 1 && fault_address == near_null);
    CHECK(!!was_on_alternate_stack == on_alternate_stack);
  }
}

SCENARIO(FaultHandler, InstalledBeforeStart) {
  handle_faults(0);
  start_workload();
  check_only_real_faults_arrive(false);
}

SCENARIO(FaultHandler, InstalledAfterStartOnAlternateStack) {
  start_workload();
  handle_faults(SA_ONSTACK);
  check_only_real_faults_arrive(true);
}

static volatile size_t depth_limit = SIZE_MAX;

static size_t recurse(size_t depth) {
  volatile char frame[256] = {1};
  return depth == depth_limit ? 0 : recurse(depth + 1) + frame[depth % 256];
}

static void *overflow(void *stack_bytes) {
  handle_faults(SA_ONSTACK);
  node *held = new_list();
  if (!sigsetjmp(landing, 1)) recurse(0);
  CHECK(faults == 1 && was_on_alternate_stack);
  CHECK((uintptr_t)__builtin_frame_address(0) - (uintptr_t)fault_address <
        *(rlim_t *)stack_bytes + MIB);
  check_list(held);
  return nullptr;
}

SCENARIO(FaultHandler, GetsStackOverflow) {
  start_workload();
  pthread_attr_t small;
  pthread_attr_init(&small);
  rlim_t stack_bytes = MIB / 4;
  pthread_attr_setstacksize(&small, stack_bytes);
  pthread_t thread;
  CHECK(!pthread_create(&thread, &small, overflow, &stack_bytes));
  join_thread(thread);
}

// Its stack ends short of its limit, by the size of the program's arguments.
SCENARIO(FaultHandler, GetsStackOverflowOfTheFirstThread) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur > 64 * MIB) skip_case();
  start_workload();
  overflow(&limit.rlim_cur);
}

FATAL_CASE(FaultHandler, WithNoneANullPointerKills, INHERITED_PLAN, SIGSEGV, "") {
  start_workload();
  work_until_moved();
  *near_null = 1;
}

static sigset_t all_signals(void) {
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGALRM);  // The watchdog.
  return all;
}

SCENARIO(Masks, AllBlockedBriefly) {
  start_workload();
  sigset_t all = all_signals(), old, now;
  CHECK(!sigprocmask(SIG_BLOCK, &all, &old));
  work_until_fault();
  CHECK(!sigprocmask(SIG_SETMASK, &old, &now) && sigismember(&now, SIGSEGV));
  CHECK(!sigprocmask(SIG_BLOCK, nullptr, &now) && !sigismember(&now, SIGSEGV));
}

static void *load_first(void *unused) {
  read_a_list();
  work_until_fault();
  return unused;
}

SCENARIO(Masks, AllBlockedForLife) {
  start_workload();
  sigset_t all = all_signals();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  CHECK(!pthread_attr_setsigmask_np(&attributes, &all));
  pthread_t thread;
  CHECK(!pthread_create(&thread, &attributes, load_first, nullptr));
  join_thread(thread);
  CHECK(!pthread_sigmask(SIG_BLOCK, &all, nullptr));
  join_thread(start_thread(load_first, nullptr));
}

static void *read_signal(void *file) {
  gyre_thread_attach();
  struct signalfd_siginfo info;
  CHECK(read(*(int *)file, &info, sizeof info) == sizeof info && info.ssi_signo == SIGUSR1);
  return nullptr;
}

SCENARIO(Masks, SignalfdTakesNoHandshake) {
  sigset_t all = all_signals();
  CHECK(!sigprocmask(SIG_BLOCK, &all, nullptr));
  start_workload();
  int file = signalfd(-1, &all, 0);
  pthread_t reader = start_thread(read_signal, &file);
  work_until_fault();
  pthread_kill(reader, SIGUSR1);
  join_thread(reader);
}

static atomic_int handled;

static void count(int signal) { handled += signal != 0; }

SCENARIO(Handlers, GetOnlyTheProgramsOwnSigurg) {
  signal(SIGURG, count);
  start_workload();
  errno = EDOM;
  work_until_fault();
  CHECK(errno == EDOM && handled == 0);
  test_stop_collecting();
  raise(SIGURG);
  CHECK(handled == 1);
}

// What `signal` means in strict ISO C.
SCENARIO(Handlers, OfTheOldKindRunOnce) {
  CHECK(__sysv_signal(SIGURG, count) == SIG_DFL);
  start_workload();
  work_until_fault();
  test_stop_collecting();
  raise(SIGURG);
  raise(SIGURG);
  CHECK(handled == 1 && __sysv_signal(SIGURG, SIG_DFL) == SIG_DFL);
  collect_until_moved();
}

static void profile(int signal) {
  read_a_list();
  count(signal);
}

SCENARIO(Handlers, ProfilerReadsTheHeap) {
  start_workload();
  signal(SIGPROF, profile);
  start_profiling();
  while (handled < (is_emulated() ? 200 : 3000)) work_until_fault();
}
