// Choosing the plan, and starting.

#include "core/base/timeline.h"
#include "core/heap/pools.h"
#include "core/life/resurrection.h"
#include "core/local/budget.h"
#include "core/local/nursery.h"
#include "core/mark/shade.h"
#include "core/mark/work.h"
#include "core/plans/pacer.h"
#include "core/plans/plans.h"
#include "core/relocate/notes.h"
#include "core/roots/statics.h"

gyre_thread gyre_orphanage;

const gyre_fast_paths gyre_shared_fast_paths = {
    .ring_cursor_offset = offsetof(gyre_context, ring_cursor),
    .ring_wrap_mask = ~(uintptr_t)GYRE_PORT_RING_BYTES,
    .bump_offset = offsetof(gyre_context, bump),
    .limit_offset = offsetof(gyre_context, limit),
    .window_base_offset = offsetof(gyre_context, window_base),
    .window_size_offset = offsetof(gyre_context, window_size),
    .side_bias_offset = offsetof(gyre_context, side_bias),
    .holds_offset = offsetof(gyre_context, holds),
    .attention_offset = offsetof(gyre_context, attention),
    .logs_weak_reads_offset = offsetof(gyre_context, logs_weak_reads),
    .granule_shift = GYRE_GRANULE_SHIFT,
    .field_quiet_mask = GYRE_SIDE_QUIET,
    .bulk_quiet_mask = GYRE_SIDE_ALL_QUIET,
    .alloc_slow = gyre_alloc_slow,
    .store_slow = gyre_store_slow,
    .read_weak_slow = gyre_read_weak_slow,
    .log_slice = gyre_log_slice,
    .log_object = gyre_log_object,
    .attend = gyre_attend,
};

static const gyre_plan *const plans[] = {
    [GYRE_PLAN_CONCURRENT] = &gyre_concurrent_plan,
    [GYRE_PLAN_GENERATIONAL] = &gyre_generational_plan,
    [GYRE_PLAN_CONSERVATIVE] = &gyre_conservative_plan,
};

static void start(void) {
  if (has_uninformed_race_checker())
    gyre_fatal("ThreadSanitizer is not supported: build without -fsanitize=thread");
  gyre_fix_settings();
  gyre_start_trace();
  const gyre_plan *plan = gyre_active_plan = plans[gyre_settings.plan];
  for (const gyre_policy *const *policy = plan->policies; *policy; policy++)
    gyre_add_policy(*policy);
  gyre_add_policy(&gyre_resurrection_policy);
  gyre_create_heap(plan->young != YOUNG_NONE);
  show_to_leak_checker(gyre_heap.alias, gyre_heap.base + MAX_CHUNKS * CHUNK_SIZE);
  gyre_create_pools();
  gyre_avoids_huge_faults = plan == &gyre_concurrent_plan && gyre_cores > 1;
  gyre_create_work_pool();
  gyre_find_program_data();
  gyre_learn_cache_size();
  gyre_start_pacer();
}

void gyre_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}

void gyre_retire_thread(gyre_thread *thread) {
  if (thread->fibre) STORE(&thread->fibre->running, false);
  gyre_flush_shaded(thread);
  gyre_flush_notes(thread);
  gyre_vector_free(&thread->retained_garbage);
  if (!thread->nursery.budget) return;
  gyre_dissolve_nursery(thread,
                        gyre_active_plan->young == YOUNG_SHARED ? &gyre_orphanage : nullptr);
}

const gyre_specification *gyre_get_specification(gyre_plan_id plan) {
  if ((size_t)plan >= COUNT_OF(plans))
    gyre_fatal("gyre_get_specification: %d is no plan", (int)plan);
  return &plans[plan ? plan : gyre_chosen_plan()]->specification;
}

void gyre_get_options(gyre_options *options) {
  gyre_start();
  *options = gyre_settings;
}
