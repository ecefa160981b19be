#include "core/local/collect.h"

#include "arch/arch.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/local/nursery.h"
#include "core/local/wholesale.h"
#include "core/mark/shade.h"
#include "core/roots/volume.h"
#include "core/threads/plan.h"
#include "core/threads/stack.h"

enum { MAX_SPARED_AGE = 4 };

void gyre_promote_or_spare(void *promotion, uintptr_t address) {
  uintptr_t object = gyre_find_object(address);
  if (!object || !is_local(object)) return;
  gyre_block *head = block_of(object);
  const gyre_promotion *self = promotion;
  bool ours = self->any_owner || LOAD_RELAXED(&head->owner) == self->thread;
  if (ours && is_large(object) && head->age < MAX_SPARED_AGE &&
      gyre_described_size(object) < head->large_bytes) {
    head->spared = true;
  } else {
    gyre_promote_address(promotion, object);
  }
}

static void promote_and_shade(void *promotion, uintptr_t address) {
  gyre_promote_address(promotion, address);
  gyre_shade(((gyre_promotion *)promotion)->thread, address);
}

// Returns the bytes of its roots.
static size_t collect(gyre_thread *thread, gyre_address_fn *visit) {
  gyre_check_ring(thread);
  clear_ring(thread);
  gyre_promotion promotion = gyre_begin_promotion(thread, thread->nursery.worklist.items, false);
  size_t root_bytes = gyre_visit_thread_roots(thread, visit, &promotion);
  thread->nursery.promoted += thread->nursery.survived = gyre_finish_promotion(&promotion);
  gyre_sweep_nursery(thread, root_bytes);
  return root_bytes;
}

void gyre_collect_stopped_nursery(gyre_thread *thread, bool shades) {
  count_roots(collect(thread, shades ? promote_and_shade : gyre_promote_address));
}

static void collect_here(void *stack_pointer, void *thread) {
  gyre_stop_at(thread, stack_pointer);
  gyre_close_lanes(thread);
  collect(thread, gyre_promote_or_spare);
}

static void end_own_collection(uint64_t start) {
  TALLY(local_collections, 1);
  gyre_end_pause("local collection", start);
  leave_gyre();
}

void gyre_collect_own_nursery(gyre_thread *thread) {
  uint64_t start = gyre_begin_pause();
  enter_gyre();
  gyre_arch_call_with_spilled_registers(collect_here, thread);
  end_own_collection(start);
}

void gyre_end_round(gyre_thread *thread) {
  enter_gyre();
  if (!promotes_wholesale(thread)) {
    leave_gyre();
    gyre_active_plan->collect_young(thread);
    return;
  }
  uint64_t start = gyre_begin_pause();
  gyre_close_lanes(thread);
  gyre_promote_wholesale(thread);
  gyre_sweep_nursery(thread, thread->nursery.root_bytes);
  end_own_collection(start);
}
