// Young objects belong to no thread, and every collection stops the world. A minor one promotes
// what the roots and the remembered slots reach. A major one does that first, and then marks,
// sweeps and compacts in the same pause, so no reference is ever stale and no page is protected.

#include "barriers/policies.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/life/finalizers.h"
#include "core/local/collect.h"
#include "core/local/nursery.h"
#include "core/plans/pause.h"
#include "core/plans/plans.h"
#include "core/plans/scheduler.h"
#include "core/plans/verify.h"
#include "core/relocate/compact.h"
#include "core/roots/modules.h"
#include "core/roots/roots.h"
#include "core/threads/registry.h"
#include "core/threads/stack.h"
#include "signals/handshake.h"

static gyre_vector worklist;
static size_t root_slots;

static void promote_root(void *promotion, gyre_word *slot, gyre_slot_kind kind) {
  root_slots++;
  gyre_promote_slot(promotion, slot, kind);
}

// `allocator` has stopped itself to allocate, and may be NULL.
static void collect_minor(gyre_thread *allocator) {
  if (gyre_settings.verify) gyre_verify_remembered();
  size_t objects = gyre_most_local_objects(&gyre_orphanage.nursery), root_bytes = 0;
  FOR_EACH_THREAD(thread) objects += gyre_most_local_objects(&thread->nursery);
  if (!gyre_vector_reserve(&worklist, objects * sizeof(uintptr_t)))
    gyre_no_memory_for("a minor collection");
  gyre_orphanage.epoch = gyre_threads.epoch;
  gyre_promotion promotion = gyre_begin_promotion(&gyre_orphanage, worklist.items, true);
  FOR_EACH_THREAD(thread) {
    gyre_address_fn *visit = thread == allocator ? gyre_promote_or_spare : gyre_promote_address;
    root_bytes += gyre_visit_thread_roots(thread, visit, &promotion);
  }
  root_slots = 0;
  visit_roots_but_fibres(promote_root, &promotion);
  gyre_visit_remembered_fibres(gyre_promote_slot, &promotion);
  gyre_visit_new_finalizable(gyre_promote_slot, &promotion);
  gyre_visit_remembered(gyre_promote_slot, &promotion);
  size_t promoted = gyre_finish_promotion(&promotion);
  bool has_nursery = allocator && allocator->nursery.budget;
  gyre_nursery *charged = &(has_nursery ? allocator : &gyre_orphanage)->nursery;
  charged->promoted += charged->survived = promoted;
  FOR_EACH_THREAD(thread) {
    if (thread->nursery.budget)
      gyre_sweep_nursery(thread, root_bytes + 8 * root_slots * sizeof(gyre_word));
  }
  gyre_sweep_nursery(&gyre_orphanage, 0);
  gyre_shrink_nursery(&gyre_orphanage);
  COUNT(local_collections, 1);
}

static void pause_for_minor(void *thread) {
  gyre_stop_world(nullptr, GYRE_NEVER);
  collect_minor(thread);
  gyre_resume_world();
}

typedef struct {
  gyre_thread *thread;
  uint64_t collections;
} minor_request;

static void run_minor(void *argument) {
  minor_request *request = argument;
  // Another thread's collection, while this one waited for its turn, has served it too.
  if (gyre_counters.local_collections != request->collections) return;
  gyre_with_modules_locked(pause_for_minor, request->thread);
}

static void collect_young(gyre_thread *thread) {
  uint64_t start = gyre_begin_pause();
  enter_gyre();
  gyre_close_lanes(thread);
  minor_request request = {thread, LOAD_RELAXED(&gyre_counters.local_collections)};
  leave_gyre();
  gyre_run_as_collector(run_minor, &request);
  gyre_end_pause("minor collection", start);
}

static void collect_in_pause(void *cycle) {
  gyre_stop_world(nullptr, GYRE_NEVER);
  collect_minor(nullptr);
  gyre_mark_in_pause(cycle);
  gyre_sweep_cycle(cycle);
  gyre_compact_in_pause(gyre_selection_for(((gyre_cycle *)cycle)->cause),
                        gyre_visit_all_finalizable);
  gyre_resume_world();
  gyre_vector_trim(&worklist, 64 * KIB);
}

static void collect(gyre_cause cause) { gyre_run_paused_cycle(cause, collect_in_pause); }

const gyre_plan gyre_generational_plan = {
    .specification = {"generational", {WRITE_BARRIER_NEEDS}, &gyre_shared_fast_paths},
    .policies = {&gyre_remember_policy},
    .young = YOUNG_SHARED,
    .collect = collect,
    .collect_young = collect_young,
    .pace = gyre_pause_if_due,
};
