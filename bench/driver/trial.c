#include "bench/driver/trial.h"

#include <fnmatch.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const manager managers[MANAGERS] = {
    [GYRE] = {"gyre", "bench/on_gyre", "concurrent"},
    [GENERATIONAL] = {"generational", "bench/on_gyre", "generational"},
    [CONSERVATIVE] = {"conservative", "bench/on_gyre", "conservative"},
    [PLAIN] = {"plain", "bench/on_gyre_plain", "concurrent"},
    [CONDITIONAL] = {"conditional", "bench/on_gyre_conditional", "concurrent"},
    [LIBGC] = {"libgc", "bench/on_libgc", nullptr},
    [GLIBC] = {"glibc", "bench/on_glibc", nullptr},
    [MIMALLOC] = {"mimalloc", "bench/on_mimalloc", nullptr},
};

const char *const resource_names[RESOURCES] = {"wall_ms", "cpu_ms", "peak_rss_mib"};

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("bench: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(2);
}

void *checked(void *allocated) {
  if (!allocated) die("out of memory");
  return allocated;
}

void append(series *to, double value) {
  to->values = checked(realloc(to->values, (to->count + 1) * sizeof value));
  to->values[to->count++] = value;
}

void add_sample(result *to, const char *name, double value) {
  figure **place = &to->figures;
  while (*place && strcmp((*place)->name, name) != 0) place = &(*place)->next;
  if (!*place) {
    *place = checked(calloc(1, sizeof(figure)));
    snprintf((*place)->name, MAX_NAME, "%s", name);
  }
  series *samples = &(*place)->samples;
  append(samples, value);
  size_t at = samples->count - 1;
  for (; at && samples->values[at - 1] > value; at--) samples->values[at] = samples->values[at - 1];
  samples->values[at] = value;
}

bool is_in(const trial *subject, const char *part) { return !strcmp(subject->part, part); }

int main_size(const trial *first) {
  int size = -1;
  FOR_EACH_TRIAL(each, first) if (each->size > size && each->size < HUGE) size = each->size;
  return size < 0 ? HUGE : size;
}

const trial *find_trial(const trial *first, const char *workload, int size, int threads) {
  FOR_EACH_TRIAL(each, first) {
    if (!strcmp(each->workload, workload) && each->size == size && each->threads == threads) {
      return each;
    }
  }
  return nullptr;
}

const figure *find_figure(const trial *subject, int m, const char *name) {
  const figure *found = subject ? subject->results[m].figures : nullptr;
  while (found && strcmp(found->name, name) != 0) found = found->next;
  return found;
}

double median_of(const figure *measured) {
  if (!measured) return NAN;
  const series *samples = &measured->samples;
  return (samples->values[(samples->count - 1) / 2] + samples->values[samples->count / 2]) / 2;
}

double median(const trial *subject, int m, const char *name) {
  return median_of(find_figure(subject, m, name));
}

bool is_unit_cost(const figure *measured) { return !fnmatch("*_ns", measured->name, 0); }

double spread_of(const figure *measured) {
  const series *samples = &measured->samples;
  double range = samples->values[samples->count - 1] - samples->values[0];
  return median_of(measured) ? 50 * range / fabs(median_of(measured)) : 0;
}

ratios compare(const trial *first, int m, int base, const char *name) {
  ratios found = {NAN, NAN, ""};
  double sum_of_logs = 0;
  int count = 0;
  FOR_EACH_TRIAL(each, first) {
    double ratio = median(each, m, name) / median(each, base, name);
    if (!is_in(each, "throughput") || !isfinite(ratio) || ratio <= 0) continue;
    sum_of_logs += log(ratio);
    if (!count++ || ratio > found.highest) {
      found.highest = ratio;
      found.highest_label = each->label;
    }
  }
  if (count) found.mean = exp(sum_of_logs / count);
  return found;
}
