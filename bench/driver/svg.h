// A chart with a title, a legend of managers and a plot. Places in the plot run from 0 to 1,
// rightwards and upwards.

#ifndef GYRE_BENCH_DRIVER_SVG_H_
#define GYRE_BENCH_DRIVER_SVG_H_

#include "bench/driver/trial.h"

enum { NOISE = MANAGERS };  // Drawn like one more manager.

typedef struct {
  FILE *file;
  double left, width, height;  // Of the plot, in pixels.
  int legend_entries;
} chart;

chart begin_chart(const char *directory, const char *name, const char *title, const char *x_title,
                  double left_margin, double plot_height);
void end_chart(chart *self);

// A grid line and its label.
void mark_x(const chart *self, double x, const char *label, bool strong);
void mark_y(const chart *self, double y, const char *label);

void add_to_legend(chart *self, int m);
void draw_line(const chart *self, int m, const double *x, const double *y, size_t count);
void draw_dot(const chart *self, int m, double x, double y);

#endif  // GYRE_BENCH_DRIVER_SVG_H_
