#include "core/heap/prefault.h"

#include "core/base/helper.h"
#include "core/base/os.h"
#include "core/base/settings.h"
#include "core/base/stats.h"
#include "core/heap/pools.h"

// The reserve is at least a chunk, which a small heap can afford only to keep pauses short.
constexpr size_t MIN_PREFAULTED_HEAP = 32 * MIB;
constexpr size_t MAX_RESERVE = 32 * MIB;

gyre_lock gyre_prefault_lock;
static gyre_helper helper;
static bool wanted;

// How many chunks are missing from that share of the reserve.
static size_t chunks_short_of(size_t share) {
  size_t resident = LOAD_RELAXED(&gyre_counters.heap_bytes), in_use = gyre_bytes_in_use();
  size_t wanted = in_use + min_size(in_use / 16, MAX_RESERVE) / share;
  size_t least = gyre_avoids_huge_faults ? FIRST_HUGE_BYTE : MIN_PREFAULTED_HEAP;
  if (in_use < least || resident >= min_size(wanted, gyre_settings.max_heap)) return 0;
  return min_size(wanted - resident + CHUNK_SIZE - 1, gyre_settings.max_heap - resident) /
         CHUNK_SIZE;
}

static void offer(gyre_chunk *chunk) { gyre_add_to_pool(chunk, POOL_EMPTY, UINT64_MAX); }

// Many at a time, since each change of advice can hold up the page faults of other threads.
static bool top_up(bool unasked) {
  lock(&gyre_prefault_lock);
  pass_lock(&gyre_prefault_lock);  // The helper would win it batch after batch.
  gyre_chunk *first;
  size_t count = unasked || LOAD(&wanted) ? chunks_short_of(1) : 0;
  if (count && (count = gyre_take_returned_chunks(count, &first)))
    gyre_bring_in_chunks(first, count, offer);
  unlock(&gyre_prefault_lock);
  return count;
}

static void *prefault_for_ever(void *unused) {
  for (;;) {
    uint32_t seen = helper_wakeups(&helper);
    while (top_up(false)) {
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
  if (gyre_cores < 2 || !is_growing() || LOAD_RELAXED(&wanted) || !chunks_short_of(2) ||
      EXCHANGE(&wanted, true))
    return;
  if (!gyre_start_helper(&helper, "gyre-prefault", prefault_for_ever)) {
    STORE(&wanted, false);
    return;
  }
  gyre_keep_helper_away(&helper);
  gyre_wake_helper(&helper);
}

void gyre_prefault_unless_resident(void) {
  if (gyre_avoids_huge_faults && gyre_is_pool_empty(POOL_EMPTY)) top_up(true);
}

void gyre_stop_prefaulting(void) {
  STORE(&wanted, false);
  lock(&gyre_prefault_lock);
  unlock(&gyre_prefault_lock);
}

void gyre_reset_prefaulting_after_fork(void) {
  gyre_prefault_lock = (gyre_lock){};
  helper = (gyre_helper){};
  wanted = false;
}
