#include "signals/handshake.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/libc.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/base/timeline.h"
#include "core/threads/plan.h"
#include "core/threads/registry.h"
#include "core/threads/stack.h"

// A thread's status. Every change to it, and to `request`, is sequentially consistent.
enum {
  BLOCKED = 1,    // In a blocking region.
  HELD = 2,       // The collector is using its stop, and it may not leave the region.
  ASKED = 4,      // Whoever clears this does the work, or cancels it.
  SIGNALLED = 8,  // A signal is on its way.
  WAITING = 16,   // It is held, and has tried to leave.
};

// The low bits of the gate. The rest counts stops, so that a slow waiter never misses an opening.
enum { GATE_OPEN, GATE_GATHERING, GATE_SHUT, GATE_STATES = 4 };

constexpr uint64_t SPIN_TIME = 400 * MICROSECOND;

static struct {
  gyre_thread_fn *work;
  bool stops;
  uint32_t stop;  // The gate, less its state, during this stop.
  uint64_t deadline;
  uint64_t spin_until;
  unsigned running;
  unsigned answered_busy, busy;  // So far, and in the last handshake.
  gyre_thread *collector;        // If it is attached.
  uint32_t unanswered;
  uint32_t news;  // Changes whenever the collector should look at the threads again.
  uint32_t gate;
} request;

static void tell_collector(void) {
  FETCH_ADD(&request.news, 1);
  gyre_wake(&request.news);
}

static bool send_signal(gyre_thread *thread) {
  siginfo_t info = {.si_signo = HANDSHAKE_SIGNAL, .si_code = SI_QUEUE};
  info.si_value.sival_ptr = &request;
  return syscall(SYS_rt_tgsigqueueinfo, getpid(), thread->id, HANDSHAKE_SIGNAL, &info) == 0 ||
         errno != ESRCH;
}

// The handler is the only place where a running thread answers.
static void answer_by_signal(gyre_thread *thread) {
  if (!(LOAD(&thread->status) & ASKED)) return;
  sigset_t mask =
      gyre_block_signals();  // A handler might jump away with the bit set, and none sent.
  // A second signal would clear the bit early, and the first could then land in a blocking call.
  if (!(FETCH_OR(&thread->status, SIGNALLED) & SIGNALLED)) send_signal(thread);
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
}

static void do_work(gyre_thread *thread) {
  gyre_hide_unfinished_object(thread);
  if (request.work) request.work(thread);
  if (request.stops) return;
  thread->conditions = gyre_threads.conditions | (thread->conditions & WHILE_FINALIZING);
  thread->epoch = gyre_threads.epoch;
  gyre_show_conditions(thread);
}

static void give_up_on(uint32_t stop) {
  if (!COMPARE_AND_SWAP(&request.gate, stop + GATE_GATHERING, stop + GATE_OPEN)) return;
  gyre_wake(&request.gate);
  tell_collector();
}

static void wait_at_gate(uint32_t stop, uint64_t deadline, uint64_t spin_until) {
  for (uint32_t gate;
       (gate = LOAD(&request.gate)) == stop + GATE_GATHERING || gate == stop + GATE_SHUT;) {
    bool gathering = gate == stop + GATE_GATHERING;
    if (gathering && gyre_now() >= deadline) give_up_on(stop);
    gyre_spin_then_wait(&request.gate, gate, spin_until, gathering ? deadline : GYRE_NEVER);
  }
}

static void answer(gyre_thread *thread, const ucontext_t *context) {
  uint64_t start = gyre_now();
  // Once this thread has counted itself, the collector may write its next request.
  typeof(request) asked = {.stops = request.stops,
                           .stop = request.stop,
                           .deadline = request.deadline,
                           .spin_until = request.spin_until};
  gyre_stop earlier = thread->stop;  // It may be on its way into a blocking region.
  REFRESH_CONTEXT(context);
  gyre_stop_in_handler(thread, context);
  do_work(thread);
  if (!asked.stops) gyre_restore_unfinished_object(thread);
  if (!gyre_has_been_idle(&thread->activity, start)) FETCH_ADD(&request.answered_busy, 1);
  if (FETCH_SUB(&request.unanswered, 1) == 1) tell_collector();
  if (asked.stops) {
    wait_at_gate(asked.stop, asked.deadline, asked.spin_until);
    gyre_restore_unfinished_object(thread);
  }
  thread->stop = earlier;
  gyre_end_pause(asked.stops ? "stopped" : "handshake", start);
}

bool gyre_on_handshake_signal(const siginfo_t *info, const ucontext_t *context) {
  gyre_thread *thread = gyre_this_context.thread;
  if (thread) {
    uint32_t status = FETCH_AND(&thread->status, ~SIGNALLED);
    if (gyre_this_context.holds) {
      gyre_this_context.attention = 1;
    } else if (!(status & BLOCKED) && FETCH_AND(&thread->status, ~ASKED) & ASKED) {
      answer(thread, context);
    }
  }
  return info->si_code == SI_QUEUE && info->si_value.sival_ptr == &request;
}

void gyre_attend(void) {
  gyre_context *context = &gyre_this_context;
  if (context->holds || !context->thread) return;
  int saved_errno = errno;
  context->attention = 0;
  answer_by_signal(context->thread);
  gyre_give_waiting_warning(context->thread);
  errno = saved_errno;
}

bool gyre_is_blocked(const gyre_thread *thread) { return LOAD(&thread->status) & BLOCKED; }

bool gyre_holds_itself(const gyre_thread *thread) {
  return LOAD(&thread->status) & HELD && LOAD_RELAXED(&request.collector) == thread;
}

static bool signal_is_masked(void) {
  sigset_t mask;
  gyre_set_signal_mask(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, HANDSHAKE_SIGNAL);
}

void gyre_enter_blocked(gyre_thread *thread) {
  if (FETCH_OR(&thread->status, BLOCKED) & ASKED) tell_collector();
  // A signal that is already on its way must land now, and not in the call that blocks.
  while (LOAD(&thread->status) & SIGNALLED && !signal_is_masked()) sched_yield();
}

void gyre_leave_blocked(gyre_thread *thread) {
  uint64_t start = 0;
  for (;;) {
    uint32_t status = LOAD(&thread->status);
    if (status & HELD) {
      if (!start) start = gyre_now();
      if (COMPARE_AND_SWAP(&thread->status, status, status | WAITING))
        gyre_wait(&thread->status, status | WAITING, GYRE_NEVER);
    } else if (COMPARE_AND_SWAP(&thread->status, status, status & ~BLOCKED)) {
      break;
    }
  }
  if (start) gyre_end_pause("held", start);
  answer_by_signal(thread);
}

// Even a wake that finds nobody takes the kernel time in proportion to the threads that sleep.
static void let_go(gyre_thread *thread) {
  gyre_restore_unfinished_object(thread);
  if (FETCH_AND(&thread->status, ~(HELD | WAITING)) & WAITING) gyre_wake(&thread->status);
}

static void work_for_blocked_threads(void) {
  FOR_EACH_THREAD(thread) {
    uint32_t status;
    while (((status = LOAD(&thread->status)) & (BLOCKED | ASKED)) == (BLOCKED | ASKED)) {
      if (!COMPARE_AND_SWAP(&thread->status, status, (status & ~ASKED) | HELD)) continue;
      do_work(thread);
      if (!request.stops) let_go(thread);
      FETCH_SUB(&request.unanswered, 1);
    }
  }
}

// Returns false if the thread has exited without detaching.
static bool ask(gyre_thread *thread, unsigned *running) {
  for (;;) {
    uint32_t status = LOAD(&thread->status);
    bool signals = !(status & (BLOCKED | SIGNALLED));
    if (COMPARE_AND_SWAP(&thread->status, status, status | ASKED | (signals ? SIGNALLED : 0))) {
      *running += !(status & BLOCKED);
      return !signals || send_signal(thread);
    }
  }
}

static void ask_all(gyre_thread_fn *work, bool stops) {
  STORE_RELAXED(&request.collector, gyre_this_context.thread);
  request.work = work;
  request.stops = stops;
  // With too few cores, a spinning thread only keeps out one that has yet to answer.
  request.spin_until = request.running < gyre_cores ? gyre_now() + SPIN_TIME : 0;
  unsigned running = 0;
  STORE_RELAXED(&request.answered_busy, 0);
  STORE(&request.unanswered, gyre_threads.count);
  for (gyre_thread *thread = gyre_threads.first, *next; thread; thread = next) {
    next = thread->next;
    if (ask(thread, &running)) continue;
    FETCH_SUB(&request.unanswered, 1);
    gyre_retire_thread(thread);
    gyre_forget_thread(thread);
  }
  STORE_RELAXED(&request.running, running);
}

// Returns when all have answered, or when a stop has been given up.
static void gather(uint64_t deadline) {
  for (;;) {
    uint32_t news = LOAD(&request.news);
    work_for_blocked_threads();
    if (!LOAD(&request.unanswered)) return;
    if (deadline != GYRE_NEVER) {
      if (gyre_now() >= deadline) give_up_on(request.stop);
      if (LOAD(&request.gate) == request.stop + GATE_OPEN) return;
    }
    gyre_spin_then_wait(&request.news, news, request.spin_until, deadline);
  }
}

void gyre_handshake_locked(gyre_thread_fn *work) {
  TRACE_SCOPE("await a handshake");
  ask_all(work, false);
  gather(GYRE_NEVER);
  STORE_RELAXED(&request.busy, LOAD_RELAXED(&request.answered_busy));
}

void gyre_handshake(gyre_thread_fn *work, unsigned conditions, uint32_t epoch) {
  lock(&gyre_threads.lock);
  gyre_threads.conditions = conditions;
  gyre_threads.epoch = epoch;
  gyre_handshake_locked(work);
  unlock(&gyre_threads.lock);
}

static void let_all_go(void) {
  FOR_EACH_THREAD(thread) {
    if (LOAD(&thread->status) & HELD) let_go(thread);
  }
}

bool gyre_stop_world(gyre_thread_fn *work, uint64_t patience) {
  TRACE_SCOPE("stop the world");
  lock(&gyre_threads.lock);
  request.stop += GATE_STATES;
  request.deadline = patience == GYRE_NEVER ? GYRE_NEVER : gyre_now() + patience;
  STORE(&request.gate, request.stop + GATE_GATHERING);
  ask_all(work, true);
  gather(request.deadline);
  if (COMPARE_AND_SWAP(&request.gate, request.stop + GATE_GATHERING, request.stop + GATE_SHUT)) {
    return true;
  }
  FOR_EACH_THREAD(thread) {
    if (FETCH_AND(&thread->status, ~ASKED) & ASKED) FETCH_SUB(&request.unanswered, 1);
  }
  let_all_go();
  gather(GYRE_NEVER);  // Those that are in the middle of the work.
  unlock(&gyre_threads.lock);
  return false;
}

unsigned gyre_running_threads(void) { return LOAD_RELAXED(&request.running); }
unsigned gyre_busy_threads(void) { return LOAD_RELAXED(&request.busy); }

void gyre_resume_world(void) {
  STORE(&request.gate, request.stop + GATE_OPEN);
  gyre_wake(&request.gate);
  let_all_go();
  unlock(&gyre_threads.lock);
}
