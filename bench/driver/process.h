#ifndef GYRE_BENCH_DRIVER_PROCESS_H_
#define GYRE_BENCH_DRIVER_PROCESS_H_

#include "bench/driver/trial.h"

typedef struct {
  char failure[MAX_NAME];       // Empty if it succeeded.
  char *output;                 // The caller frees it.
  double resources[RESOURCES];  // Of the whole process, from fork to exit.
} outcome;

// `plan` and `timeline` may be NULL. The timeline's RSS over time is replaced.
outcome run_process(const char *program, char *const *arguments, const char *plan,
                    long timeout_seconds, result *timeline);

// Removes the variables that would change a manager's defaults.
void clear_settings(void);

// A first touch of memory that the machine has not used lately can cost many times as much.
void warm_memory(long mebibytes);

#endif  // GYRE_BENCH_DRIVER_PROCESS_H_
