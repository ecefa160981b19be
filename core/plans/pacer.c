#include "core/plans/pacer.h"

#include <sched.h>

#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/local/nursery.h"
#include "core/roots/volume.h"
#include "core/threads/plan.h"
#include "signals/handshake.h"

constexpr size_t MIN_HEADROOM = MIB;
constexpr size_t SMALL_HEAP_HEADROOM = 4 * MIB;
constexpr size_t STRESS_HEADROOM = 32 * KIB;
constexpr uint64_t SLICE_TIME = 150 * MICROSECOND;

// The collector writes these. The first two are values of gyre_growth.
static size_t trigger, limit;
static size_t headroom, leeway, growth_at_start;

static size_t growth(void) { return LOAD_RELAXED(&gyre_growth); }
size_t gyre_headroom(void) { return LOAD_RELAXED(&headroom); }
bool gyre_cycle_is_due(void) { return growth() >= LOAD_RELAXED(&trigger); }

static size_t half_of_what_is_left(gyre_marked_totals marked) {
  return (gyre_settings.max_heap - min_size(gyre_settings.max_heap, marked.bytes)) / 2;
}

// The heap may grow in proportion to the work of marking it, so that marking costs a fixed amount
// for each byte allocated. Data with no references is next to no work. A small heap gets more, for
// what a cycle costs however little it marks. Roots are read in order, which is quicker than
// tracing.
static size_t headroom_for(gyre_marked_totals marked) {
  if (gyre_settings.stress) return max_size(STRESS_HEADROOM, marked.bytes / 8);
  size_t work = min_size(marked.work * GRANULE, marked.bytes);
  size_t wasted_by_nurseries = gyre_heap.local_bit ? MIB : 0;
  size_t least =
      clamp_size(marked.bytes * 5 / 4 + wasted_by_nurseries, MIN_HEADROOM, SMALL_HEAP_HEADROOM);
  size_t wanted = max_size(least, work * 2 / 3 + marked.bytes / 6 + LOAD(&gyre_root_bytes) / 3);
  return max_size(min_size(wanted, half_of_what_is_left(marked)), 4 * BLOCK_SIZE);
}

void gyre_start_pacer(void) { gyre_pace_end_of_marking((gyre_marked_totals){}); }

void gyre_pace_start_of_marking(void) {
  growth_at_start = growth();
  STORE_RELAXED(&trigger, SIZE_MAX);
}

// What becomes global during a mark outlives that cycle, so the garbage at its peak is what gathers
// from the start of one mark to the end of the next. The next starts early by what this one saw.
void gyre_pace_end_of_marking(gyre_marked_totals marked) {
  size_t room = headroom_for(marked), during = growth() - growth_at_start;
  size_t period = room - min_size(during, room / 4);
  STORE_RELAXED(&headroom, room);
  // Data with no references earns little headroom, but a program can make it very fast.
  STORE_RELAXED(&leeway, max_size(room, min_size(marked.bytes, half_of_what_is_left(marked)) / 2));
  STORE_RELAXED(&limit, growth_at_start + max_size(period, during) + room * 3 / 4);
  STORE_RELAXED(&trigger, growth_at_start + period);
}

// How far past the limit the heap is, in percent of the leeway.
static size_t overshoot(void) {
  size_t now = growth(), allowed = LOAD_RELAXED(&limit);
  return now > allowed ? 1 + (now - allowed) * 100 / LOAD_RELAXED(&leeway) : 0;
}

// What a thread does with a slice if there is no marking for it to do.
typedef enum { GO_ON, YIELD, SLEEP } fallback;

static void lend_a_slice(fallback otherwise) {
  uint64_t start = gyre_begin_pause();
  enter_gyre();
  bool helped = gyre_assist(start + SLICE_TIME);
  leave_gyre();
  if (!helped && otherwise == YIELD) sched_yield();
  if (!helped && otherwise == SLEEP) gyre_sleep_until(start + SLICE_TIME / 2);
  gyre_end_pause("assist", start);
}

// At first a thread gives a sixth of its time. Only if the heap keeps on growing does it give
// more. With no core to spare, marking takes the program's time anyway, and the sooner it is done
// the less garbage gathers; so threads help from its start, and let in those that owe a handshake.
void gyre_slow_down_if_ahead(gyre_thread *thread, size_t bytes) {
  size_t percent = overshoot();
  unsigned busy =
      LOAD_RELAXED(&trigger) == SIZE_MAX || gyre_cycle_is_due() ? gyre_busy_threads() : 0;
  if (!percent && busy < gyre_cores) return;
  if (percent >= 200) {
    for (size_t paid = 0; paid < bytes && overshoot() >= 200; paid += BLOCK_SIZE)
      lend_a_slice(SLEEP);
  } else if (busy > gyre_cores || gyre_now() >= thread->next_assist) {
    lend_a_slice(percent >= 100 ? SLEEP : busy >= gyre_cores ? YIELD : GO_ON);
    thread->next_assist = gyre_now() + 5 * SLICE_TIME * min_size(100, 200 - percent) / 100;
  }
}
