#include "core/base/stats.h"

#include "core/base/os.h"
#include "core/base/timeline.h"

enum { MAX_TALLIES = 64 };

gyre_shared_counters gyre_counters;

// The first is for the threads that are not attached.
static gyre_tally tallies[MAX_TALLIES];
static size_t last_tally;

THREAD_LOCAL gyre_tally *gyre_this_tally = tallies;
static THREAD_LOCAL uint64_t outer_pause_start;

gyre_tally *gyre_take_tally(void) {
  size_t best = 1;
  for (size_t i = 2; i < MAX_TALLIES && tallies[best].users; i++) {
    if (tallies[i].users < tallies[best].users) best = i;
  }
  tallies[best].users++;
  if (best > last_tally) STORE(&last_tally, best);
  return gyre_this_tally = &tallies[best];
}

void gyre_give_back_tally(gyre_tally *tally) { tally->users--; }

uint64_t gyre_begin_pause(void) { return outer_pause_start = gyre_now(); }

static void count_pause(uint64_t length) {
  uint64_t microseconds = length / MICROSECOND;
  size_t bucket = microseconds ? 64 - __builtin_clzll(microseconds) : 0;
  uint64_t *longest = &gyre_this_tally->counts.max_pause_ns, seen;
  do {
    seen = LOAD_RELAXED(longest);
  } while (length > seen && !COMPARE_AND_SWAP(longest, seen, length));
  TALLY(pause_histogram[min_size(bucket, GYRE_PAUSE_BUCKETS - 1)], 1);
  TALLY(total_pause_ns, length);
}

uint64_t gyre_end_pause(const char *name, uint64_t start) {
  uint64_t end = gyre_now();
  trace_span(name, start, end);
  if (!outer_pause_start || start <= outer_pause_start) {
    outer_pause_start = 0;
    count_pause(end - start);
  }
  return end - start;
}

static void add_tally(gyre_stats *sum, const gyre_stats *counts) {
  uint64_t longest = sum->max_pause_ns;
  for (size_t i = 0; i < sizeof *sum / sizeof(uint64_t); i++) {
    ((uint64_t *)sum)[i] += LOAD_RELAXED((const uint64_t *)counts + i);
  }
  sum->max_pause_ns = max_size(longest, sum->max_pause_ns - longest);
}

void gyre_get_stats(gyre_stats *stats) {
  uint64_t started_at = LOAD(&gyre_counters.started_at);
  *stats = (gyre_stats){
      .elapsed_ns = started_at ? gyre_now() - started_at : 0,
      .cycles = LOAD_RELAXED(&gyre_counters.cycles),
      .local_collections = LOAD_RELAXED(&gyre_counters.local_collections),
      .live_bytes = LOAD_RELAXED(&gyre_counters.live_bytes),
      .pinned_bytes = LOAD_RELAXED(&gyre_counters.pinned_bytes),
      .heap_bytes = LOAD_RELAXED(&gyre_counters.heap_bytes),
      .returned_bytes = LOAD_RELAXED(&gyre_counters.returned_bytes),
      .fault_ns = LOAD_RELAXED(&gyre_counters.fault_ns),
      .finalizers_run = LOAD_RELAXED(&gyre_counters.finalizers_run),
  };
  for (size_t i = 0, last = LOAD(&last_tally); i <= last; i++) add_tally(stats, &tallies[i].counts);
  for (size_t i = 0; i < GYRE_PAUSE_BUCKETS; i++) stats->pauses += stats->pause_histogram[i];
}
