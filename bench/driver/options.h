#ifndef GYRE_BENCH_DRIVER_OPTIONS_H_
#define GYRE_BENCH_DRIVER_OPTIONS_H_

typedef struct {
  const char *workloads, *managers, *sizes, *threads;  // Lists of shell patterns, with commas.
  long repeats, warm_mib, timeout_seconds;
  const char *json, *charts;  // Absolute paths, or NULL.
  bool list;
} options;

options parse_options(int argc, char **argv);

bool is_listed(const char *list, const char *name);

// Dies if a pattern of `list` matches no word of `known`, which is a list too.
void check_patterns(const char *option, const char *list, const char *known);

#endif  // GYRE_BENCH_DRIVER_OPTIONS_H_
