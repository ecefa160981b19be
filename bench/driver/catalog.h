#ifndef GYRE_BENCH_DRIVER_CATALOG_H_
#define GYRE_BENCH_DRIVER_CATALOG_H_

#include "bench/driver/options.h"
#include "bench/driver/trial.h"

// Asks each manager's program what it can run, and returns the trials that the options choose.
trial *choose_trials(const options *chosen);

#endif  // GYRE_BENCH_DRIVER_CATALOG_H_
