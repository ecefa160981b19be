#include "core/plans/pause.h"

#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/base/workers.h"
#include "core/heap/pools.h"
#include "core/local/nursery.h"
#include "core/mark/shade.h"
#include "core/mark/tracer.h"
#include "core/mark/weak.h"
#include "core/plans/hooks.h"
#include "core/plans/pacer.h"
#include "core/plans/scheduler.h"
#include "core/plans/verify.h"
#include "core/roots/modules.h"
#include "core/roots/statics.h"
#include "core/roots/volume.h"
#include "core/threads/registry.h"
#include "core/threads/stack.h"

void gyre_run_paused_cycle(gyre_cause cause, void (*body)(void *cycle)) {
  if (gyre_hooks.begin && !gyre_hooks.begin((gyre_cycle_cause)cause)) return;
  gyre_start_workers(gyre_cores);
  gyre_cycle cycle = gyre_begin_cycle(cause);
  gyre_with_modules_locked(body, &cycle);
  gyre_end_cycle(&cycle);
  if (gyre_hooks.end) gyre_hooks.end();
}

static void shade(void *thread, uintptr_t address) { gyre_shade(thread, address); }

static READS_ANY_MEMORY void visit_data(void *state, uintptr_t begin, uintptr_t end) {
  struct gyre_visitor *visitor = state;
  if (gyre_hooks.static_data) {
    gyre_hooks.static_data(visitor, (const char *)begin, (const char *)end);
    return;
  }
  count_roots(end - begin);
  gyre_word *word = (gyre_word *)align_up(begin, sizeof *word);
  VALGRIND_DISABLE_ERROR_REPORTING;
  for (; (uintptr_t)(word + 1) <= end; word++) {
    if (address_in(*word, SLOT_AMBIGUOUS) && gyre_static_kind(word, true) != SLOT_WEAK) {
      (void)VALGRIND_MAKE_MEM_DEFINED(word, sizeof *word);
      visitor->visit(visitor->state, word, SLOT_AMBIGUOUS);
    }
  }
  VALGRIND_ENABLE_ERROR_REPORTING;
}

void gyre_visit_ambiguous_statics(gyre_slot_fn *visit, void *state) {
  gyre_visit_static_data(visit_data, &(struct gyre_visitor){visit, state});
}

void gyre_mark_in_pause(gyre_cycle *cycle) {
  FOR_EACH_THREAD(thread) {
    count_roots(gyre_visit_thread_roots(thread, shade, thread));
    gyre_flush_shaded(thread);
  }
  count_roots(gyre_shade_slots(gyre_visit_shared_roots));
  gyre_shade_slots(gyre_visit_hooked_roots);
  if (gyre_active_plan->scans_static_data) gyre_shade_slots(gyre_visit_ambiguous_statics);
  // Waking the others is not worth it for a small heap.
  bool small = gyre_bytes_in_use() < 2 * MIB && !gyre_settings.stress;
  gyre_drain(small ? 1 : gyre_cores);
  if (gyre_settings.verify) gyre_verify_marks();
  gyre_run_marked_hook();
  gyre_deal_with_the_dead(cycle);
  gyre_threads.epoch++;
  FOR_EACH_THREAD(thread) {
    thread->epoch = gyre_threads.epoch;
    gyre_sweep_nursery_globals(thread, thread->epoch);
    gyre_shrink_if_idle(thread, cycle->cause);
  }
}

static void collect_if_still_due(void *) {
  if (gyre_cycle_is_due()) gyre_active_plan->collect(CAUSE_GROWTH);
}

void gyre_pause_if_due(gyre_thread *, [[maybe_unused]] size_t bytes) {
  if (!gyre_cycle_is_due()) return;
  uint64_t start = gyre_begin_pause();
  gyre_run_as_collector(collect_if_still_due, nullptr);
  gyre_end_pause("wait for a cycle", start);
}
