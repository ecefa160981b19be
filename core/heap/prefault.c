#include "core/heap/prefault.h"

#include "core/base/helper.h"
#include "core/base/os.h"
#include "core/base/settings.h"
#include "core/base/stats.h"
#include "core/heap/pools.h"

// A smaller heap would be too much larger for it.
#define MIN_PREFAULTED_HEAP (32 * MIB)
#define MAX_RESERVE (32 * MIB)

gyre_lock gyre_prefault_lock;
static gyre_helper helper;
static bool wanted;

static bool is_short_of(size_t share) {
  size_t resident = LOAD_RELAXED(&gyre_counters.heap_bytes), in_use = gyre_bytes_in_use();
  size_t reserve = min_size(in_use / 16, MAX_RESERVE);
  return in_use >= MIN_PREFAULTED_HEAP && resident < in_use + reserve / share &&
         resident + CHUNK_SIZE <= gyre_settings.max_heap;
}

static bool touch_a_chunk(void) {
  lock(&gyre_prefault_lock);
  gyre_chunk *chunk = gyre_take_returned_chunk();
  if (chunk) {
    gyre_touch(chunk_start(chunk), CHUNK_SIZE);
    gyre_touch((uintptr_t)side_of(chunk_start(chunk)), CHUNK_SIZE / GRANULE);
    gyre_add_to_pool(chunk, POOL_EMPTY, UINT64_MAX);
  }
  unlock(&gyre_prefault_lock);
  return chunk;
}

static void *prefault_for_ever(void *unused) {
  for (;;) {
    uint32_t seen = helper_wakeups(&helper);
    while (is_short_of(1) && touch_a_chunk()) {
    }
    STORE(&wanted, false);
    gyre_helper_sleep(&helper, seen, GYRE_NEVER);
  }
  return unused;
}

static bool is_growing(void) {
  static size_t earlier;
  size_t in_use = gyre_bytes_in_use(), before = LOAD_RELAXED(&earlier);
  if (in_use >= before && in_use < before + MIB) return false;
  STORE_RELAXED(&earlier, in_use);
  return in_use > before && in_use < before + 2 * MIB;
}

void gyre_prefault_if_needed(void) {
  if (gyre_cores < 2 || !is_growing() || LOAD_RELAXED(&wanted) || !is_short_of(2) ||
      EXCHANGE(&wanted, true))
    return;
  if (!gyre_start_helper(&helper, "gyre-prefault", prefault_for_ever)) {
    STORE(&wanted, false);
    return;
  }
  gyre_keep_helper_away(&helper);
  gyre_wake_helper(&helper);
}

void gyre_reset_prefaulting_after_fork(void) {
  gyre_prefault_lock = (gyre_lock){0};
  helper = (gyre_helper){0};
  wanted = false;
}
