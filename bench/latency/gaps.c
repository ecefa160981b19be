#include "bench/latency/gaps.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "bench/harness/workload.h"

// The histogram has 32 buckets for each doubling, so a percentile is within 3%.
enum { FINE_BITS = 5, FINE = 1 << FINE_BITS, BUCKETS = 64 * FINE };
enum { SLICE_NS = 50000, WINDOW_SLICES = 200, MIN_LOST_NS = 2000, CALIBRATION_STEPS = 1024 };

static struct {
  uint64_t last, steps, longest, lost_above;
  uint64_t slice;  // The newest in the window.
  uint64_t lost[WINDOW_SLICES], lost_in_window, most_lost;
  uint64_t histogram[BUCKETS];
} gaps;

static int bucket_of(uint64_t ns) {
  int shift = 63 - __builtin_clzll(ns | FINE) - FINE_BITS;
  return shift * FINE + (ns >> shift);
}

static uint64_t top_of(int bucket) {
  int shift = bucket < FINE ? 0 : bucket / FINE - 1;
  return ((uint64_t)(bucket - shift * FINE + 1) << shift) - 1;
}

static uint64_t percentile(double percent) {
  int bucket = 0;
  for (uint64_t seen = 0; (seen += gaps.histogram[bucket]) < gaps.steps * (percent / 100);)
    bucket++;
  return top_of(bucket) < gaps.longest ? top_of(bucket) : gaps.longest;
}

static void lose(uint64_t from, uint64_t to) {
  while (from < to) {
    uint64_t slice = from / SLICE_NS,
             end = (slice + 1) * SLICE_NS < to ? (slice + 1) * SLICE_NS : to;
    while (gaps.slice < slice && gaps.lost_in_window) {
      uint64_t *expired = &gaps.lost[++gaps.slice % WINDOW_SLICES];
      gaps.lost_in_window -= *expired;
      *expired = 0;
    }
    gaps.slice = slice;
    gaps.lost[slice % WINDOW_SLICES] += end - from;
    gaps.lost_in_window += end - from;
    if (gaps.lost_in_window > gaps.most_lost) gaps.most_lost = gaps.lost_in_window;
    from = end;
  }
}

void start_gaps(void) {
  memset(&gaps, 0, sizeof gaps);
  gaps.lost_above = SLICE_NS;  // Until there is a median.
  gaps.last = now_ns();
}

void end_step(void) {
  uint64_t time = now_ns(), gap = time - gaps.last;
  gaps.histogram[bucket_of(gap)]++;
  if (gap > gaps.longest) gaps.longest = gap;
  if (gap > gaps.lost_above) lose(gaps.last, time);
  if (++gaps.steps >= CALIBRATION_STEPS && !(gaps.steps & (gaps.steps - 1))) {
    uint64_t unusual = 4 * percentile(50);
    gaps.lost_above = unusual > MIN_LOST_NS ? unusual : MIN_LOST_NS;
  }
  gaps.last = time;
}

void report_gaps(void) {
  for (size_t i = 0; i < LENGTH(gap_percentiles); i++) {
    report(gap_percentiles[i].name, percentile(gap_percentiles[i].percent) / 1e3);
  }
  report("least_share_of_10ms_percent", 100 - 100.0 * gaps.most_lost / (WINDOW_SLICES * SLICE_NS));
  report("steps", gaps.steps);
}

static void (*timed_step)(void), (*other_job)(void);
static atomic_bool stepping, job_done;

static uint64_t step_or_do_job(share part) {
  if (part.index) {
    while (!stepping) sched_yield();
    other_job();
    job_done = true;
    return 0;
  }
  start_gaps();
  while (!job_done) {
    timed_step();
    end_step();
    if (gaps.steps == CALIBRATION_STEPS) stepping = true;
  }
  return 0;
}

void time_steps_beside(void (*step)(void), void (*job)(void)) {
  timed_step = step;
  other_job = job;
  stepping = job_done = false;
  run_on_threads(step_or_do_job, 0, 2);
  report_gaps();
}
