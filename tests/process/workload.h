// A shared, fragmented heap of lists that check themselves, for scenarios to run beside.

#ifndef GYRE_TESTS_PROCESS_WORKLOAD_H_
#define GYRE_TESTS_PROCESS_WORKLOAD_H_

#include "tests/process/scenario.h"

typedef struct node {
  GYRE_FIELD(struct node) next;
  uint64_t value;
} node;
GYRE_LAYOUT(node, next);

GYRE_BEGIN_DECLARATIONS

// A short list among garbage. Checking it needs no more than its head.
node *new_list(void);
void check_list(node *list);

// The first makes the shared lists. The second also starts a thread that collects without end.
void build_lists(void);
void start_workload(void);

// Checks one of the shared lists, and is async-signal-safe.
void read_a_list(void);
void check_all_lists(void);

// Replaces one list, and checks many.
void work_a_little(void);

// Work until more cycles have ended and objects have moved; the second, until a fault is served
// too.
void work_until_moved(void);
void work_until_fault(void);

// Whether the collector waits, once it has protected a batch, for the lists to be read.
void linger_before_moves(bool linger);

// Collects on this thread until objects have moved, with no race for a fault to win.
void collect_until_moved(void);

pthread_t start_thread(void *(*start)(void *), void *argument);
void *join_thread(pthread_t thread);
void confine_to_one_core(void);

// How often any thread of the process has gone to sleep.
long times_woken(void);

int count_lines(const char *path, const char *holding);

// Adds small objects that stay alive.
void grow_heap(size_t bytes);
int count_threads(const char *name);

void skip_on_one_core(void);

// Sends this thread SIGPROF at 10 kHz, or a tenth of that under QEMU, until the timer is deleted.
timer_t start_profiling(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_PROCESS_WORKLOAD_H_
