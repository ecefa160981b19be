// What the driver and the workload programs agree on.

#ifndef GYRE_BENCH_HARNESS_COMMON_H_
#define GYRE_BENCH_HARNESS_COMMON_H_

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { TINY, SMALL, LARGE, HUGE, SIZE_COUNT };
static const char *const size_names[] = {"tiny", "small", "large", "huge"};

enum { MAX_WORKLOAD_THREADS = 64, MEBIBYTE = 1 << 20 };

static const struct {
  double percent;
  const char *name;
} gap_percentiles[] = {{50, "gap_p50_us"},     {90, "gap_p90_us"},       {99, "gap_p99_us"},
                       {99.9, "gap_p99.9_us"}, {99.99, "gap_p99.99_us"}, {99.999, "gap_p99.999_us"},
                       {100, "longest_gap_us"}};

static inline uint64_t now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

// Adds a value to a checksum or a hash.
static inline uint64_t mix(uint64_t sum, uint64_t value) {
  return ((sum << 23 | sum >> 41) ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
}

static inline uint64_t mix_bytes(uint64_t sum, const char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) sum = sum * 31 + (unsigned char)bytes[i];
  return mix(sum, count);
}

// This process's RSS, counted page by page: the kernel's running totals lag.
static inline double resident_bytes(void) {
  double kibibytes = 0;
  FILE *file = fopen("/proc/self/smaps_rollup", "r");
  if (!file) return 0;
  if (fscanf(file, "%*[^\n] Rss: %lf", &kibibytes) != 1) kibibytes = 0;
  fclose(file);
  return kibibytes * 1024;
}

#endif  // GYRE_BENCH_HARNESS_COMMON_H_
