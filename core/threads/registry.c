#include "core/threads/registry.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/libc.h"
#include "core/base/os.h"
#include "core/base/timeline.h"
#include "core/threads/plan.h"
#include "core/threads/stack.h"
#include "core/threads/thread_locals.h"

static const uintptr_t unattached_ring[GYRE_RING_ENTRIES]
    __attribute__((aligned(2 * GYRE_PORT_RING_BYTES))) = {1};

__attribute__((used)) THREAD_LOCAL gyre_context gyre_this_context = {.ring_cursor =
                                                                         (void *)unattached_ring};

gyre_registry gyre_threads;
const gyre_plan *gyre_active_plan;

static pthread_key_t exit_key;

bool gyre_is_unattached_ring(uintptr_t address) {
  return address - (uintptr_t)unattached_ring < sizeof unattached_ring;
}

void gyre_forget_thread(gyre_thread *thread) {
  *thread->link = thread->next;
  if (thread->next) thread->next->link = thread->link;
  gyre_threads.count--;
  gyre_give_back_tally(thread->tally);
  munmap(thread, sizeof *thread);
}

void gyre_thread_detach(void) {
  gyre_context *context = &gyre_this_context;
  gyre_thread *thread = context->thread;
  if (!thread) return;
  gyre_hold_handshakes(context);
  gyre_check_ring(thread);
  gyre_allow_handshakes(context);
  gyre_give_waiting_warning(thread);
  gyre_flush_trace();
  lock(&gyre_threads.lock);
  // A handler of the program's would otherwise attach the thread again, under this lock.
  sigset_t mask = gyre_block_signals();
  gyre_retire_thread(thread);
  *context = (gyre_context){.ring_cursor = (void *)unattached_ring};
  gyre_forget_thread(thread);
  unlock(&gyre_threads.lock);
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
}

// The first round is sat out, since other keys' destructors may still be holding objects.
static void on_thread_exit(void *round) {
  if ((uintptr_t)round == 1) {
    pthread_setspecific(exit_key, (void *)2);
  } else {
    gyre_thread_detach();
  }
}

static void prepare_process(void) {
  if (pthread_key_create(&exit_key, on_thread_exit)) gyre_fatal("no thread-specific key is left");
  gyre_learn_thread_layout();
}

static void enrol(gyre_thread *thread) {
  lock(&gyre_threads.lock);
  thread->conditions = gyre_threads.conditions;
  thread->epoch = gyre_threads.epoch;
  thread->link = &gyre_threads.first;
  thread->next = gyre_threads.first;
  if (thread->next) thread->next->link = &thread->next;
  gyre_threads.first = thread;
  gyre_threads.count++;
  thread->tally = gyre_take_tally();
  gyre_show_conditions(thread);
  thread->context->thread = thread;
  thread->context->ring_cursor = thread->ring;
  unlock(&gyre_threads.lock);
}

gyre_thread *gyre_try_attach(void) {
  if (gyre_this_context.thread) return gyre_this_context.thread;
  int saved_errno = errno;
  sigset_t mask = gyre_block_signals();
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_process);
  gyre_thread *thread = gyre_map(sizeof *thread);
  if (!thread) {
    gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
    return nullptr;
  }
  thread->context = &gyre_this_context;
  thread->id = gettid();
  thread->handle = pthread_self();
  gyre_find_stack(thread);
  pthread_setspecific(exit_key, (void *)1);
  enrol(thread);
  gyre_enable_signals(&mask);
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  errno = saved_errno;
  return thread;
}

gyre_thread *gyre_attach(void) {
  gyre_thread *thread = gyre_try_attach();
  if (!thread) gyre_no_memory_for("a thread's state");
  return thread;
}

gyre_thread *gyre_get_ready(void) {
  gyre_context *context = &gyre_this_context;
  int saved_errno = errno;
  while (!context->ready) {
    gyre_allow_handshakes(context);
    gyre_thread *thread = gyre_attach();
    gyre_start();
    while (LOAD(&thread->shut_out)) gyre_wait(&thread->shut_out, 1, GYRE_NEVER);
    gyre_hold_handshakes(context);
    gyre_update_window(thread);
    if (!LOAD(&thread->shut_out)) context->ready = thread;
  }
  errno = saved_errno;
  return context->ready;
}

void gyre_thread_attach(void) { gyre_attach(); }

// So that the first thread's first load takes no fault, and another's finds the handler in place.
__attribute__((constructor(102))) static void attach_first_thread(void) { gyre_attach(); }
