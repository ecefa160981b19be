#include "core/plans/scheduler.h"

#include <errno.h>
#include <time.h>

#include "core/base/helper.h"
#include "core/base/libc.h"
#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/heap/pools.h"
#include "core/life/finalizers.h"
#include "core/local/nursery.h"
#include "core/plans/idle.h"
#include "core/plans/pacer.h"
#include "core/threads/plan.h"

constexpr uint64_t RETRY_INTERVAL = 10 * MILLISECOND;

gyre_lock gyre_collector_lock;
bool gyre_compaction_should_yield;

static gyre_helper background;
static bool requested;
static uint64_t next_start_for_idle_watch;

// No handler of the program's may run here: it would wait for the thread that it has interrupted.
static void *run_job(void *argument) {
  gyre_job *self = argument;
  sigset_t mask = gyre_block_signals();
  gyre_lock_lending_loader(&gyre_collector_lock);
  gyre_heed_races();
  self->run(self->argument);
  gyre_ignore_races();
  unlock(&gyre_collector_lock);
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  return nullptr;
}

void gyre_run_as_collector(void (*job)(void *), void *argument) {
  if (gyre_this_context.holds) {
    gyre_fatal("a collection was needed between a write barrier's \"before\" and its \"after\"");
  }
  int saved_errno = errno;
  gyre_call_blocking(run_job, &(gyre_job){job, argument});
  errno = saved_errno;
}

static void collect_for_growth(void *) {
  STORE(&requested, false);
  if (gyre_cycle_is_due()) gyre_active_plan->collect(CAUSE_GROWTH);
}

static void *run_in_background(void *unused) {
  for (;;) {
    uint32_t seen = helper_wakeups(&background);
    bool grown = LOAD(&requested);
    uint64_t next_look = grown ? 0 : gyre_next_idle_collection();
    if (next_look > gyre_now()) {
      gyre_helper_sleep(&background, seen, next_look);
      continue;
    }
    lock(&gyre_collector_lock);
    pass_lock(&gyre_collector_lock);
    STORE(&gyre_compaction_should_yield, false);
    grown ? collect_for_growth(nullptr) : gyre_collect_while_idle();
    unlock(&gyre_collector_lock);
  }
  return unused;
}

// A program whose heap stays small never has one.
static bool start_background_thread(void) {
  if (gyre_start_helper(&background, "gyre-collector", run_in_background)) return true;
  STORE_RELAXED(&next_start_for_idle_watch, gyre_now() + RETRY_INTERVAL);
  STORE(&requested, false);  // Another thread may have asked while this one was trying.
  return false;
}

static void wake_background_thread(void) {
  gyre_keep_helper_away(&background);
  gyre_wake_helper(&background);
}

void gyre_request_cycle(void) {
  if (LOAD_RELAXED(&requested)) return;
  if (!gyre_settings.stress) STORE(&gyre_compaction_should_yield, true);
  if (EXCHANGE(&requested, true)) return;
  if (start_background_thread()) {
    wake_background_thread();
    gyre_note_activity(false);  // For the threads that found it still starting.
  } else {
    gyre_run_as_collector(collect_for_growth, nullptr);
  }
}

void gyre_note_activity(bool may_start_thread) {
  if (!gyre_idle_watch_needs_waking()) return;
  if (may_start_thread && gyre_now() >= LOAD_RELAXED(&next_start_for_idle_watch))
    start_background_thread();
  // Nobody rouses a watch twice, so one that is roused must be sure to have a thread.
  if (!gyre_helper_has_started(&background)) return;
  sigset_t mask = gyre_block_signals();  // A handler may jump out of a sleep, and so out of this.
  gyre_rouse_idle_watch();
  wake_background_thread();
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
}

typedef struct {
  gyre_cause cause;
  size_t in_use;
} full_collection;

static void collect_fully(void *argument) {
  full_collection *self = argument;
  gyre_active_plan->collect(self->cause);
  self->in_use = gyre_bytes_in_use();
}

static size_t collect_now(gyre_cause cause) {
  gyre_close_lanes(enter_gyre());
  leave_gyre();
  full_collection collection = {cause, 0};
  gyre_run_as_collector(collect_fully, &collection);
  return collection.in_use;
}

void gyre_collect(void) { collect_now(CAUSE_REQUEST); }

size_t gyre_collect_for_memory(void) {
  uint64_t start = gyre_begin_pause();
  size_t in_use = collect_now(CAUSE_NO_MEMORY);
  gyre_await_finalizer_thread();
  gyre_end_pause("wait for memory", start);
  return in_use;
}

void gyre_collect_local(void) {
  gyre_thread *thread = enter_gyre();
  leave_gyre();
  gyre_active_plan->collect_young(thread);
}

void gyre_reset_scheduler_after_fork(void) {
  gyre_collector_lock = (gyre_lock){};
  background = (gyre_helper){};
  requested = false;
  gyre_reset_idle_watch();
}
