#include "signals/actions.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch/arch.h"
#include "core/base/guarded.h"
#include "core/base/libc.h"
#include "core/base/timeline.h"
#include "core/threads/plan.h"
#include "core/threads/registry.h"
#include "signals/handshake.h"

DECLARE_LIBC(sigaction);

// What the program has asked for. The lock is taken with signals blocked.
static struct sigaction program_actions[NSIG];
static uint32_t actions_lock;

static void lock_actions(void) {
  while (EXCHANGE(&actions_lock, 1)) sched_yield();
}
static void unlock_actions(void) { STORE_RELEASE(&actions_lock, 0); }

void gyre_mask_for_kernel(sigset_t *mask) {
  if (sigismember(mask, SIGSEGV)) sigaddset(mask, SEGV_PROXY);
  sigdelset(mask, SIGSEGV);
  sigdelset(mask, HANDSHAKE_SIGNAL);
}

void gyre_mask_for_program(sigset_t *mask) {
  if (sigismember(mask, SEGV_PROXY)) sigaddset(mask, SIGSEGV);
}

static bool is_function(const struct sigaction *action) {
  return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool is_shared(int signal) { return signal == SIGSEGV || signal == HANDSHAKE_SIGNAL; }

static void on_signal(int signal, siginfo_t *info, void *context);

// Gyre's handler runs with all else blocked, and sets the mask that the program's asked for.
static int install(int signal, const struct sigaction *wanted) {
  if (!is_shared(signal) && !is_function(wanted)) return LIBC(sigaction)(signal, wanted, nullptr);
  struct sigaction action = {.sa_sigaction = on_signal};
  action.sa_flags = (wanted->sa_flags & ~SA_RESETHAND) | SA_SIGINFO | SA_NODEFER;
  if (signal == HANDSHAKE_SIGNAL) action.sa_flags = SA_SIGINFO | SA_RESTART;
  // Not sigfillset, which leaves out cancellation's signal, and that would unwind out of a
  // handshake. Every word is filled, because QEMU reads the second one on some ISAs.
  const uint64_t all_but_faults = ~bit_run(SIGSEGV - 1, 1);
  for (size_t at = 0; at < sizeof action.sa_mask; at += sizeof all_but_faults) {
    memcpy((char *)&action.sa_mask + at, &all_but_faults, sizeof all_but_faults);
  }
  return LIBC(sigaction)(signal, &action, nullptr);
}

static void adopt_actions(void) {
  static const int shared[] = {SIGSEGV, HANDSHAKE_SIGNAL};
  for (size_t i = 0; i < COUNT_OF(shared); i++) {
    struct sigaction earlier;
    LIBC(sigaction)(shared[i], nullptr, &earlier);
    if (earlier.sa_sigaction != on_signal) program_actions[shared[i]] = earlier;
    install(shared[i], &program_actions[shared[i]]);
  }
  pthread_atfork(nullptr, nullptr, unlock_actions);
}

void gyre_enable_signals(sigset_t *mask) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, adopt_actions);
  gyre_mask_for_kernel(mask);
}

bool gyre_handles_faults(void) {
  struct sigaction action;
  return LIBC(sigaction)(SIGSEGV, nullptr, &action) == 0 && action.sa_sigaction == on_signal;
}

// Does what the kernel would have done with no handler.
static void take_default_action(int signal, siginfo_t *info, bool is_fault) {
  if (signal == HANDSHAKE_SIGNAL) return;
  gyre_save_trace();
  LIBC(sigaction)(signal, &(struct sigaction){.sa_handler = SIG_DFL}, nullptr);
  // A fault comes again by itself, with its own context for the core file.
  if (!is_fault) syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), signal, info);
}

// The program's handler may use Gyre, so the thread leaves its blocking region meanwhile. Since the
// handler may also jump away, nothing here has to be undone.
static void call_program(const struct sigaction *action, int signal, siginfo_t *info,
                         ucontext_t *context, int *saved_errno) {
  sigset_t mask = action->sa_mask, ours;
  if (!(action->sa_flags & SA_NODEFER)) sigaddset(&mask, signal);
  gyre_mask_for_kernel(&mask);
  for (int other = 1; other < NSIG; other++) {
    if (sigismember(&context->uc_sigmask, other) == 1) sigaddset(&mask, other);
  }
  gyre_thread *thread = gyre_this_context.thread;
  if (thread && gyre_holds_itself(thread)) thread = nullptr;  // It has crashed while collecting.
  bool was_blocked = thread && gyre_is_blocked(thread);
  gyre_stop stop = thread ? thread->stop : (gyre_stop){};
  unsigned depth = thread ? thread->handler_depth++ : 0;
  if (thread) thread->interrupted[depth % MAX_NESTED_HANDLERS] = context;
  // Also if it is not blocked: it may be half way out of a region, and owe an answer.
  if (thread) gyre_leave_blocked(thread);
  gyre_set_signal_mask(SIG_SETMASK, &mask, &ours);
  errno = *saved_errno;
  if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction(signal, info, context);
  } else {
    action->sa_handler(signal);
  }
  *saved_errno = errno;
  if (!thread || thread != gyre_this_context.thread) return;
  gyre_set_signal_mask(SIG_SETMASK, &ours, nullptr);
  thread->interrupted[depth % MAX_NESTED_HANDLERS] = nullptr;
  thread->handler_depth = depth;
  thread->stop = stop;
  if (was_blocked) gyre_enter_blocked(thread);
}

NOINLINE void gyre_on_program_fault(void *address) { __asm__ __volatile__("" : : "r"(address)); }

static void pass_to_program(int signal, siginfo_t *info, ucontext_t *context, int *saved_errno) {
  lock_actions();
  struct sigaction action = program_actions[signal];
  if (action.sa_flags & SA_RESETHAND && is_function(&action)) {
    program_actions[signal].sa_handler = SIG_DFL;
    install(signal, &program_actions[signal]);
  }
  unlock_actions();
  bool is_fault = signal == SIGSEGV && info->si_code > 0;
  if (is_fault) gyre_on_program_fault(info->si_addr);
  if (is_function(&action) && !(is_fault && sigismember(&context->uc_sigmask, SEGV_PROXY))) {
    call_program(&action, signal, info, context, saved_errno);
  } else if (is_fault || action.sa_handler == SIG_DFL) {
    take_default_action(signal, info, is_fault);
  }
}

// The first load of a thread that is not attached writes to a ring that is not there.
static bool attach_at_first_load(ucontext_t *context, uintptr_t address) {
  if (!gyre_is_unattached_ring(address)) return false;
  gyre_access access = gyre_arch_decode((const void *)gyre_arch_pc(context));
  uintptr_t *cursor = gyre_arch_register(context, access.base);
  if (!cursor) return false;
  sigset_t ours = gyre_block_signals();
  *cursor = (uintptr_t)gyre_attach()->ring;
  gyre_set_signal_mask(SIG_SETMASK, &ours, nullptr);
  sigdelset(&context->uc_sigmask, HANDSHAKE_SIGNAL);
  return true;
}

static bool serve(int signal, siginfo_t *info, ucontext_t *context) {
  if (signal == HANDSHAKE_SIGNAL) return gyre_on_handshake_signal(info, context);
  if (signal != SIGSEGV || info->si_code <= 0) return false;
  uintptr_t address = (uintptr_t)info->si_addr;
  gyre_recover_from_guarded_read(context, address);
  return gyre_serve_barrier_fault(context, address) || attach_at_first_load(context, address);
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  int saved_errno = errno;
  gyre_ignore_races_in_handler();
  if (!serve(signal, info, context)) pass_to_program(signal, info, context, &saved_errno);
  errno = saved_errno;
}

GYRE_API int sigaction(int signal, const struct sigaction *restrict action,
                       struct sigaction *restrict old) {
  struct sigaction wanted = action ? *action : (struct sigaction){}, earlier;
  sigset_t mask = gyre_block_signals();
  lock_actions();
  int result = LIBC(sigaction)(signal, nullptr, &earlier);
  if (result == 0 && earlier.sa_sigaction == on_signal) earlier = program_actions[signal];
  if (result == 0 && action && (result = install(signal, &wanted)) == 0) {
    program_actions[signal] = wanted;
  }
  unlock_actions();
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  if (result == 0 && old) *old = earlier;
  return result;
}

static sighandler_t set_handler(int signal, sighandler_t handler, int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
  return sigaction(signal, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

GYRE_API sighandler_t signal(int signal, sighandler_t handler) {
  return set_handler(signal, handler, SA_RESTART);
}

// What `signal` means in strict ISO C.
GYRE_API sighandler_t __sysv_signal(int signal, sighandler_t handler) {
  return set_handler(signal, handler, SA_RESETHAND | SA_NODEFER);
}
