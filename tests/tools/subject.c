// Usage: subject ACTION...
// The program that gdb and Valgrind are given.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/api/fixtures.h"
#include "tests/fibres/scheduler.h"

#define NOINLINE __attribute__((noinline))

enum { LENGTH = 100 };

// The main thread answers the other's handshakes by signal.
static void take_a_barrier_fault(void) {
  plant_list(LENGTH);
  elsewhere(test_collect);
  plant_list(LENGTH);
  make_stale(&root, move_target(&root));
  check_list(GYRE_LOAD(root), LENGTH);
}

static NOINLINE void write_wildly(void) {
  char *volatile wild = (char *)0x100;
  *wild = 0;
}

static NOINLINE void use_a_hidden_pointer(void) {
  plant_list(LENGTH);
  ((volatile cell *)move_target(&root).bits)->value = 0;
}

static NOINLINE void release_too_often(void) {
  gyre_release(new_cell(0));
  test_scrub_stack();  // So that the call above keeps this frame.
}

static void free_data([[maybe_unused]] void *object, void *data) { free(data); }

// Its stack has words that were never written.
static void make_garbage(void) {
  volatile uintptr_t unwritten[16];
  gyre_keep_alive((void *)unwritten);
  gyre_add_finalizer(gyre_alloc_conservative(64), free_data, malloc(1));
  cell *list = new_list(LENGTH);
  test_churn(MIB);
  gyre_collect_local();
  test_collect();
  check_list(list, LENGTH);
}

static void collect_on_threads(void) {
  plant_list(LENGTH);
  for (int i = 0; i < 3; i++) elsewhere(make_garbage);
  make_garbage();
  gyre_run_finalizers();
  check_list(GYRE_LOAD(root), LENGTH);
  CHECK_THAT(test_stats().finalizers_run, >, 0);
}

static void switch_fibres(void) {
  fibre_outcome outcome = run_fibres(8, 3);
  CHECK(outcome.checks && !outcome.damaged);
}

static NOINLINE void test_unwritten_memory(void) {
  volatile int *number = malloc(sizeof *number);
  gyre_keep_alive((void *)number);
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
  if (*number == 1) puts("one");
  free((void *)number);
}

static const struct {
  const char *name;
  void (*act)(void);
} actions[] = {
    {"barrier", take_a_barrier_fault},    {"crash", write_wildly},
    {"hidden", use_a_hidden_pointer},     {"warning", release_too_often},
    {"threads", collect_on_threads},      {"fibres", switch_fibres},
    {"unwritten", test_unwritten_memory},
};

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    size_t found = 0;
    while (strcmp(arguments[i], actions[found].name) != 0) CHECK(++found < COUNT_OF(actions));
    actions[found].act();
    gyre_stats stats = test_stats();
    printf("%s: cycles %lu, moved %lu, faults %lu\n", arguments[i], stats.cycles,
           stats.objects_moved, stats.barrier_faults);
    fflush(stdout);
  }
}
