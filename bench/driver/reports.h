// The forms that the results take.

#ifndef GYRE_BENCH_DRIVER_REPORTS_H_
#define GYRE_BENCH_DRIVER_REPORTS_H_

#include "bench/driver/trial.h"

void print_tables(const trial *first);
void write_json(const trial *first, FILE *out);

#endif  // GYRE_BENCH_DRIVER_REPORTS_H_
