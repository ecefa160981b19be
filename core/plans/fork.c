// fork waits for the collector to be between cycles, and for the other threads to be outside Gyre.
// They are not stopped, since fork goes on to take malloc's locks, which one of them may hold.

#include <unistd.h>

#include "core/base/libc.h"
#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/workers.h"
#include "core/heap/prefault.h"
#include "core/life/finalizers.h"
#include "core/plans/scheduler.h"
#include "core/threads/plan.h"
#include "core/threads/registry.h"
#include "core/threads/stack.h"
#include "signals/handshake.h"

// glibc's lock on its list of files, which it exports with no header.
void lock_file_list(void) __asm__("_IO_list_lock");
void unlock_file_list(void) __asm__("_IO_list_unlock");

static const gyre_thread *forker;
static sigset_t forkers_mask;
static bool loader_borrowed;

static void shut_out(gyre_thread *thread) {
  if (thread == forker) return;
  thread->context->ready = nullptr;
  STORE(&thread->shut_out, 1);
}

// fork takes this lock, whose holder may be waiting for a file that a thread has locked around a
// use of Gyre. It cannot be kept: other libraries' handlers wait for threads that open files.
static void wait_for_file_list(void) {
  lock_file_list();
  unlock_file_list();
}

static void *quiesce(void *unused) {
  sigset_t mask = gyre_block_signals();
  wait_for_file_list();
  STORE(&gyre_compaction_should_yield, true);
  gyre_lock_lending_loader(&gyre_collector_lock);
  loader_borrowed = gyre_lock_loader();  // So that the child has no library half unmapped.
  forker = gyre_this_context.thread;
  forkers_mask = mask;
  STORE(&gyre_compaction_should_yield, false);
  lock(&gyre_threads.lock);
  gyre_handshake_locked(shut_out);
  lock(&gyre_prefault_lock);
  return unused;
}

static void before_fork(void) { gyre_call_blocking(quiesce, nullptr); }

static void in_parent(void) {
  sigset_t mask = forkers_mask;
  FOR_EACH_THREAD(thread) {
    if (EXCHANGE(&thread->shut_out, 0)) gyre_wake(&thread->shut_out);
  }
  unlock(&gyre_prefault_lock);
  unlock(&gyre_threads.lock);
  gyre_unlock_loader(loader_borrowed);
  unlock(&gyre_collector_lock);
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
}

static void in_child(void) {
  for (gyre_thread *thread = gyre_threads.first, *next; thread; thread = next) {
    next = thread->next;
    if (thread == forker) {
      thread->id = gettid();
    } else {
      gyre_hide_unfinished_object(thread);
      gyre_retire_thread(thread);
      gyre_forget_thread(thread);
    }
  }
  gyre_threads.lock = (gyre_lock){};
  gyre_reset_loader_after_fork();
  gyre_reset_scheduler_after_fork();
  gyre_reset_finalizers_after_fork();
  gyre_forget_workers_after_fork();
  gyre_reset_prefaulting_after_fork();
  gyre_set_signal_mask(SIG_SETMASK, &forkers_mask, nullptr);
}

// Early, so that the program's own handlers run outside these, and may use Gyre.
__attribute__((constructor(103))) static void guard_fork(void) {
  pthread_atfork(before_fork, in_parent, in_child);
}
