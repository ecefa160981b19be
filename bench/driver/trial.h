// A trial is one workload at one size and thread count. It holds each manager's results.

#ifndef GYRE_BENCH_DRIVER_TRIAL_H_
#define GYRE_BENCH_DRIVER_TRIAL_H_

#include "bench/harness/common.h"

enum { GYRE, GENERATIONAL, CONSERVATIVE, PLAIN, CONDITIONAL, LIBGC, GLIBC, MIMALLOC, MANAGERS };

typedef struct {
  const char *name;
  const char *program;  // Of the workloads.
  const char *plan;     // GYRE_PLAN, or NULL.
} manager;

extern const manager managers[MANAGERS];

#define FOR_EACH_MANAGER(m) for (int(m) = 0; (m) < MANAGERS; (m)++)

enum { MAX_NAME = 64 };

typedef struct {
  size_t count;
  double *values;
} series;

typedef struct figure {
  char name[MAX_NAME];
  series samples;  // One for each run, in ascending order.
  struct figure *next;
} figure;

typedef struct {
  const char *program;  // NULL if this manager does not run the trial.
  figure *figures;
  series seconds, rss_mib;  // RSS over time, in the last run.
} result;

typedef struct trial {
  char workload[MAX_NAME], part[MAX_NAME];
  char label[2 * MAX_NAME];
  int size, threads;
  char *arguments[4];
  int launches;   // In each repeat.
  bool external;  // It prints no figures, and all its output is its checksum.
  bool has_checksum;
  uint64_t checksum;
  result results[MANAGERS];
  struct trial *next;
} trial;

#define FOR_EACH_TRIAL(each, first) \
  for (const trial *(each) = (first); (each); (each) = (each)->next)

[[noreturn, gnu::format(printf, 1, 2)]] void die(const char *format, ...);
void *checked(void *allocated);

void append(series *to, double value);
void add_sample(result *to, const char *name, double value);

bool is_in(const trial *subject, const char *part);

// The size that speaks for a run of the benchmark: the largest in it, short of huge.
int main_size(const trial *first);

// These take NULL for a trial, and give NULL or NAN for what was not measured.
const trial *find_trial(const trial *first, const char *workload, int size, int threads);
const figure *find_figure(const trial *subject, int m, const char *name);
double median(const trial *subject, int m, const char *name);

double median_of(const figure *measured);

// Whether it is in nanoseconds for one operation.
bool is_unit_cost(const figure *measured);

// Half the range, as a percentage of the median.
double spread_of(const figure *measured);

// Of manager `m`'s medians to `base`'s, over the throughput trials that both ran.
typedef struct {
  double mean, highest;  // The mean is geometric.
  const char *highest_label;
} ratios;

ratios compare(const trial *first, int m, int base, const char *name);

enum { RESOURCES = 3 };
extern const char *const resource_names[RESOURCES];

#endif  // GYRE_BENCH_DRIVER_TRIAL_H_
