// What follows from two readings of the statistics.

#include "core/base/report.h"

static const gyre_stats at_start;

gyre_rates gyre_rates_between(const gyre_stats *earlier, const gyre_stats *later) {
  if (!earlier) earlier = &at_start;
  if (later->elapsed_ns <= earlier->elapsed_ns) return (gyre_rates){};
  double seconds = (double)(later->elapsed_ns - earlier->elapsed_ns) / SECOND;
  return (gyre_rates){(double)(later->allocated_bytes - earlier->allocated_bytes) / seconds,
                      (double)(later->promoted_bytes - earlier->promoted_bytes) / seconds};
}

uint64_t gyre_pause_quantile(const gyre_stats *earlier, const gyre_stats *later, double fraction) {
  if (!(fraction >= 0 && fraction <= 1)) {
    gyre_fatal("gyre_pause_quantile: %g is not a fraction from 0 to 1", fraction);
  }
  if (!earlier) earlier = &at_start;
  if (later->pauses <= earlier->pauses) return 0;
  double wanted = fraction * (double)(later->pauses - earlier->pauses);
  uint64_t seen = 0;
  for (size_t i = 0; i < GYRE_PAUSE_BUCKETS - 1; i++) {
    seen += later->pause_histogram[i] - earlier->pause_histogram[i];
    if (seen && (double)seen >= wanted) return min_size(MICROSECOND << i, later->max_pause_ns);
  }
  return later->max_pause_ns;
}
