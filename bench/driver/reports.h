// The forms that the results take.

#ifndef GYRE_BENCH_DRIVER_REPORTS_H_
#define GYRE_BENCH_DRIVER_REPORTS_H_

#include "bench/driver/trial.h"

void print_tables(const trial *first);
void write_json(const trial *first, FILE *out);

// Each of the project's targets, beside what was measured.
void print_targets(const trial *first);

// SVG files, of the largest size that was run.
void draw_charts(const trial *first, const char *directory);

#endif  // GYRE_BENCH_DRIVER_REPORTS_H_
