#include "core/base/stats.h"

#include "core/base/os.h"

gyre_stats gyre_counters;

uint64_t gyre_end_pause(uint64_t start) {
  uint64_t length = gyre_now() - start, longest;
  do {
    longest = LOAD_RELAXED(&gyre_counters.max_pause_ns);
  } while (length > longest && !COMPARE_AND_SWAP(&gyre_counters.max_pause_ns, longest, length));
  return length;
}

void gyre_get_stats(gyre_stats *stats) {
  for (size_t i = 0; i < sizeof *stats / sizeof(uint64_t); i++) {
    ((uint64_t *)stats)[i] = LOAD_RELAXED((uint64_t *)&gyre_counters + i);
  }
}
