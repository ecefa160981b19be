#include "core/local/budget.h"

#include <unistd.h>

#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/threads/plan.h"
#include "core/threads/registry.h"

constexpr size_t FIRST_BUDGET = 64 * KIB;
constexpr size_t STRESS_BUDGET = 8 * KIB;

// If all of a local round survives, promoting it must still take well under a millisecond.
constexpr size_t MAX_LOCAL_BUDGET = MIB;
constexpr size_t SMALL_SHARED_BUDGET = 8 * MIB;
constexpr size_t MAX_SHARED_BUDGET = 32 * MIB;

enum { MAX_WHOLESALE_ROUNDS = 7 };

static size_t cached_budget;

void gyre_learn_cache_size(void) {
  long size = sysconf(_SC_LEVEL2_CACHE_SIZE);
  cached_budget = clamp_size(size > 0 ? (size_t)size / 2 : 0, 256 * KIB, MIB);
}

// A round stays within the cache while next to nothing survives. Otherwise a longer one gives
// objects more time to die, which is worth more.
static size_t ideal_budget(const gyre_nursery *nursery) {
  size_t largest = MAX_LOCAL_BUDGET, least = cached_budget;
  if (gyre_active_plan->young == YOUNG_SHARED) {
    largest = clamp_size(LOAD_RELAXED(&gyre_counters.live_bytes) / 2, SMALL_SHARED_BUDGET,
                         MAX_SHARED_BUDGET);
    if (LOAD_RELAXED(&gyre_threads.count) > 1)
      least = SMALL_SHARED_BUDGET / 2;  // Each round stops them all.
  } else if (LOAD_RELAXED(&gyre_threads.count) > gyre_cores) {
    largest = least;  // Threads that share a core share its cache.
  }
  return clamp_size(nursery->survived * 128, least, largest);
}

// A wrong guess promotes less garbage than has just survived. GYRE_VERIFY needs exact locality to
// report an object that was not published.
static void guess_survival(gyre_nursery *nursery) {
  bool survives = nursery->promoted >= nursery->consumed / 16 * 15 &&
                  gyre_active_plan->young == YOUNG_LOCAL && !gyre_settings.verify;
  nursery->wholesale_rounds = survives ? nursery->confidence : 0;
  nursery->confidence = survives ? min_size(2 * nursery->confidence + 1, MAX_WHOLESALE_ROUNDS) : 0;
}

void gyre_size_next_round(gyre_nursery *nursery, size_t root_bytes) {
  nursery->root_bytes = root_bytes;
  if (!gyre_heap.local_bit) {
    nursery->budget = SIZE_MAX;
    return;
  }
  size_t budget = nursery->budget;
  // A round of any length uses up a guess, or a thread whose rounds are all short would keep it.
  bool was_guessed = nursery->wholesale_rounds;
  nursery->wholesale_rounds -= was_guessed;
  if (!budget) {
    budget = FIRST_BUDGET;
  } else if (nursery->consumed >= budget / 2) {  // A round that was cut short says little.
    if (!was_guessed) guess_survival(nursery);
    nursery->dies_young = nursery->promoted < nursery->consumed / 8;
    budget = clamp_size(ideal_budget(nursery), budget / 2, max_size(2 * budget, FIRST_BUDGET));
  }
  if (gyre_settings.stress) budget = STRESS_BUDGET;
  // In proportion to the stack, so that deep recursion takes linear time.
  budget = max_size(budget, (gyre_settings.stress ? 1 : 8) * root_bytes);
  size_t share = gyre_settings.max_heap / 8 / max_size(1, LOAD_RELAXED(&gyre_threads.count));
  nursery->budget = min_size(budget, max_size(share, BLOCK_SIZE));
}
