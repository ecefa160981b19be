#include "core/monitor/callback.h"

#include "core/base/helper.h"
#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/report.h"
#include "core/plans/scheduler.h"

typedef struct {
  gyre_cycle_callback *callback;
  void *data;
} listener;

typedef struct {
  listener to;
  gyre_cycle_report report;
} letter;

// The collector writes these, and the monitor's thread writes `delivered`.
static listener current;
static letter *queue;
static uint32_t posted, delivered;

static gyre_helper monitor;
static THREAD_LOCAL bool is_monitor;

static void *deliver_for_ever(void *unused) {
  is_monitor = true;
  for (;;) {
    uint32_t seen = helper_wakeups(&monitor);
    while (delivered != LOAD(&posted)) {
      const letter *next = &queue[delivered % GYRE_WAITING_REPORTS];
      next->to.callback(&next->report, next->to.data);
      FETCH_ADD(&delivered, 1);
      gyre_wake(&delivered);
    }
    gyre_thread_detach();  // Or its stack would keep what the callback last used.
    gyre_helper_sleep(&monitor, seen, GYRE_NEVER);
  }
  return unused;
}

void gyre_post_report(const gyre_cycle_report *report) {
  if (!current.callback || posted - LOAD(&delivered) == GYRE_WAITING_REPORTS) return;
  if (!gyre_start_helper(&monitor, "gyre-monitor", deliver_for_ever)) return;
  queue[posted % GYRE_WAITING_REPORTS] = (letter){current, *report};
  FETCH_ADD(&posted, 1);
  gyre_wake_helper(&monitor);
}

typedef struct {
  listener wanted;
  uint32_t posted;  // To those that came before it.
} change;

static void replace_listener(void *argument) {
  change *self = argument;
  if (self->wanted.callback && !queue) queue = gyre_map(GYRE_WAITING_REPORTS * sizeof *queue);
  if (self->wanted.callback && !queue) gyre_no_memory_for("reports of cycles");
  current = self->wanted;
  self->posted = posted;
}

static void await_delivery(void *argument) {
  const change *self = argument;
  for (uint32_t done; (int32_t)(self->posted - (done = LOAD(&delivered))) > 0;) {
    gyre_wait(&delivered, done, GYRE_NEVER);
  }
}

void gyre_set_cycle_callback(gyre_cycle_callback *callback, void *data) {
  change self = {{callback, data}, 0};
  gyre_run_as_collector(replace_listener, &self);
  if (!is_monitor) gyre_wait_lending_loader(await_delivery, &self);
}

// The reports that wait are the parent's. If the callback itself has forked, it is still in one.
static void reset_after_fork(void) {
  posted = delivered + (is_monitor && posted != delivered);
  if (!is_monitor) monitor = (gyre_helper){};
}

__attribute__((constructor(102))) static void guard_fork(void) {
  pthread_atfork(nullptr, nullptr, reset_after_fork);
}
