#include "core/plans/idle.h"

#include <time.h>

#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/local/nursery.h"
#include "core/threads/plan.h"

// A smaller heap has too little to give back.
constexpr size_t WATCHED_HEAP = 8 * MIB;
constexpr uint64_t TICK = SECOND;
constexpr uint64_t MAX_GAP = 256 * SECOND;

// The program can drop data without calling Gyre, so the sign that it may have is that it has run.
static struct {
  bool alert;   // Anyone. It looks every tick, and nobody need wake it.
  bool roused;  // Anyone.
  bool program_ran;
  uint64_t next_look, nap, last_seen_running;
  uint64_t program_time, cycles;  // At the last look.
  uint64_t last_cycle, gap;  // The gap doubles with each idle cycle that finds nothing to free.
} watch;

static uint64_t cpu_time(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t program_time(void) {
  return cpu_time(CLOCK_PROCESS_CPUTIME_ID) - cpu_time(CLOCK_THREAD_CPUTIME_ID);
}

static bool heap_is_watched(void) { return LOAD(&gyre_counters.heap_bytes) >= WATCHED_HEAP; }

bool gyre_idle_watch_needs_waking(void) {
  FENCE();  // The watch sees the caller's growth, or the caller sees that it is not alert.
  return !LOAD_RELAXED(&watch.alert) && heap_is_watched();
}

void gyre_rouse_idle_watch(void) {
  STORE(&watch.alert, true);
  STORE(&watch.roused, true);
}

static void look(uint64_t now) {
  uint64_t time = program_time(), cycles = LOAD_RELAXED(&gyre_counters.cycles);
  if ((int64_t)(time - watch.program_time) > (int64_t)(20 * MICROSECOND)) watch.program_ran = true;
  if (cycles != watch.cycles) {
    watch.last_cycle = now;
    watch.gap = TICK;
  }
  if (watch.program_ran) watch.last_seen_running = now;
  watch.program_time = time;
  watch.cycles = cycles;
  watch.nap = watch.program_ran ? TICK : min_size(MAX_GAP, 2 * max_size(watch.nap, TICK));
  watch.next_look = now + watch.nap;
}

// During an idle cycle the program's time cannot be told from the collector's, so it may have run
// unseen. Cycles therefore go on in the silence, ever further apart.
static uint64_t next_cycle(void) {
  if (watch.program_ran) return watch.last_cycle + watch.gap;
  uint64_t silence = watch.last_cycle - min_size(watch.last_cycle, watch.last_seen_running);
  return watch.last_cycle + max_size(2 * watch.gap, 3 * silence);
}

uint64_t gyre_next_idle_collection(void) {
  uint64_t now = gyre_now();
  if (EXCHANGE(&watch.roused, false) || !watch.next_look) {
    watch.program_ran = true;
    watch.last_cycle = max_size(watch.last_cycle, now - min_size(now, watch.gap));
    watch.next_look = now + TICK;
  }
  if (now < watch.next_look) return watch.next_look;
  look(now);
  STORE(&watch.alert, false);  // Before the heap is read, so that growth meanwhile rouses it.
  if (!heap_is_watched()) return GYRE_NEVER;
  if (watch.program_ran) STORE(&watch.alert, true);
  return watch.next_look = min_size(watch.next_look, next_cycle());
}

void gyre_collect_while_idle(void) {
  if (LOAD_RELAXED(&gyre_counters.cycles) != watch.cycles) return;  // It waited for another's.
  uint64_t start = gyre_now(), heap_before = LOAD_RELAXED(&gyre_counters.heap_bytes);
  gyre_active_plan->collect(CAUSE_IDLE);
  watch.last_cycle = gyre_now();
  bool fruitful = LOAD_RELAXED(&gyre_counters.heap_bytes) < heap_before - heap_before / 8;
  watch.gap = fruitful ? TICK : min_size(MAX_GAP, 2 * max_size(watch.gap, TICK / 2));
  watch.gap = max_size(watch.gap, 10 * (watch.last_cycle - start));
  watch.cycles = LOAD_RELAXED(&gyre_counters.cycles);
  watch.program_time = program_time();
  watch.program_ran = fruitful;  // One more frees old addresses, and what finalizers kept.
  watch.next_look = watch.last_cycle + TICK;
}

void gyre_reset_idle_watch(void) { memset(&watch, 0, sizeof watch); }
