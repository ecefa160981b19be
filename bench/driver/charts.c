#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/driver/reports.h"
#include "bench/driver/svg.h"

enum {
  AXIS_MARGIN = 80,
  LABEL_MARGIN = 190,
  PLOT_HEIGHT = 300,
  ROW_HEIGHT = 20,
  MIN_ROWS = 6,
  MAX_TEXT = 256
};

static const char *const gap_decades[] = {"100 ns", "1 µs",   "10 µs", "100 µs", "1 ms",
                                          "10 ms",  "100 ms", "1 s",   "10 s"};

enum { DECADES = LENGTH(gap_decades), PERCENTILES = LENGTH(gap_percentiles) };

static chart begin_trial_chart(const char *directory, const trial *subject, const char *kind,
                               const char *what, const char *x_title) {
  char name[MAX_TEXT], title[MAX_TEXT];
  snprintf(name, sizeof name, "%s-%s", kind, subject->workload);
  snprintf(title, sizeof title, "%s: %s (lower is better)", subject->label, what);
  return begin_chart(directory, name, title, x_title, AXIS_MARGIN, PLOT_HEIGHT);
}

static double percentile_place(size_t index) { return index / (PERCENTILES - 1.0); }

static void draw_percentiles(chart *plot, const trial *subject, int m, int drawn_as) {
  if (!find_figure(subject, m, "longest_gap_us")) return;
  double x[PERCENTILES], y[PERCENTILES];
  for (size_t i = 0; i < PERCENTILES; i++) {
    double decade = log10(median(subject, m, gap_percentiles[i].name)) + 1;
    x[i] = percentile_place(i);
    y[i] = fmin(1, fmax(0, decade / (DECADES - 1)));
  }
  draw_line(plot, drawn_as, x, y, PERCENTILES);
  add_to_legend(plot, drawn_as);
}

static void draw_gaps(const char *directory, const trial *subject, const trial *noise) {
  chart plot = begin_trial_chart(directory, subject, "gaps", "time between steps", "percentile");
  for (size_t i = 0; i < DECADES; i++) {
    mark_y(&plot, i / (DECADES - 1.0), gap_decades[i]);
  }
  for (size_t i = 0; i < PERCENTILES; i++) {
    char label[MAX_NAME];
    snprintf(label, sizeof label, "%g", gap_percentiles[i].percent);
    mark_x(&plot, percentile_place(i), gap_percentiles[i].percent < 100 ? label : "longest", false);
  }
  FOR_EACH_MANAGER(m) draw_percentiles(&plot, subject, m, m);
  FOR_EACH_MANAGER(m) draw_percentiles(&plot, noise, m, NOISE);
  end_chart(&plot);
}

static double highest(const series *numbers, double so_far) {
  for (size_t i = 0; i < numbers->count; i++) so_far = fmax(so_far, numbers->values[i]);
  return so_far;
}

// Marks an axis from 0 in round steps, and returns where it ends.
static double mark_linear_axis(const chart *plot, bool vertical, double most, const char *unit) {
  double step = pow(10, floor(log10(most)));
  step /= most / step < 1.6 ? 5 : most / step < 4 ? 2 : 1;
  int steps = ceil(most / step);
  for (int i = 0; i <= steps; i++) {
    char label[MAX_NAME];
    snprintf(label, sizeof label, "%g%s", i * step, unit);
    vertical ? mark_y(plot, (double)i / steps, label)
             : mark_x(plot, (double)i / steps, label, false);
  }
  return steps * step;
}

static series scaled(const series *numbers, double end) {
  series places = {};
  for (size_t i = 0; i < numbers->count; i++) append(&places, numbers->values[i] / end);
  return places;
}

static void draw_rss(const char *directory, const trial *subject) {
  double seconds = 0.01, mebibytes = 1;
  FOR_EACH_MANAGER(m) {
    seconds = highest(&subject->results[m].seconds, seconds);
    mebibytes = highest(&subject->results[m].rss_mib, mebibytes);
  }
  chart plot = begin_trial_chart(directory, subject, "rss", "resident memory", "seconds");
  seconds = mark_linear_axis(&plot, false, seconds, "");
  mebibytes = mark_linear_axis(&plot, true, mebibytes, " MiB");
  FOR_EACH_MANAGER(m) {
    const result *results = &subject->results[m];
    if (!results->seconds.count) continue;
    series x = scaled(&results->seconds, seconds), y = scaled(&results->rss_mib, mebibytes);
    draw_line(&plot, m, x.values, y.values, x.count);
    add_to_legend(&plot, m);
    free(x.values);
    free(y.values);
  }
  end_chart(&plot);
}

// In doublings. NAN for the managers that the chart leaves out.
static double wall_ratio(const trial *subject, int m) {
  if (m == LIBGC || m == PLAIN || m == CONDITIONAL || !is_in(subject, "throughput")) return NAN;
  return log2(median(subject, m, "wall_ms") / median(subject, LIBGC, "wall_ms"));
}

static bool has_row(const trial *subject, int size) {
  return subject->size == size && is_in(subject, "throughput") &&
         find_figure(subject, LIBGC, "wall_ms");
}

static void draw_wall_ratios(const char *directory, const trial *first, int size) {
  int rows = 0;
  double low = -2, high = 1;
  FOR_EACH_TRIAL(each, first) {
    if (!has_row(each, size)) continue;
    rows++;
    FOR_EACH_MANAGER(m) {
      low = fmin(low, floor(wall_ratio(each, m)));
      high = fmax(high, ceil(wall_ratio(each, m)));
    }
  }
  if (!rows) return;
  chart plot =
      begin_chart(directory, "wall-time", "Wall time over libgc's (further left is faster)",
                  "ratio, on a logarithmic scale", LABEL_MARGIN, ROW_HEIGHT * fmax(rows, MIN_ROWS));
  for (int power = low; power <= high; power++) {
    char label[MAX_NAME];
    snprintf(label, sizeof label, power < 0 ? "1/%d" : "%d", 1 << abs(power));
    mark_x(&plot, (power - low) / (high - low), power ? label : "1 (libgc)", !power);
  }
  bool drawn[MANAGERS] = {false};
  int row = 0;
  FOR_EACH_TRIAL(each, first) {
    if (!has_row(each, size)) continue;
    double y = 1 - (row++ + 0.5) / rows;
    mark_y(&plot, y, each->label);
    FOR_EACH_MANAGER(m) {
      if (isnan(wall_ratio(each, m))) continue;
      draw_dot(&plot, m, (wall_ratio(each, m) - low) / (high - low), y);
      drawn[m] = true;
    }
  }
  FOR_EACH_MANAGER(m) if (drawn[m]) add_to_legend(&plot, m);
  end_chart(&plot);
}

void draw_charts(const trial *first, const char *directory) {
  int size = main_size(first);
  const trial *noise = find_trial(first, "noise", size, 1);
  FOR_EACH_TRIAL(each, first) {
    if (each->size != size || each == noise) continue;
    if (is_in(each, "latency")) draw_gaps(directory, each, noise);
    if (is_in(each, "latency") || is_in(each, "memory")) draw_rss(directory, each);
  }
  draw_wall_ratios(directory, first, size);
}
