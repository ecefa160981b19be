// A shared graph that checks itself. Every reference has its target's id beside it, so an object
// that was freed and replaced by another is noticed. Any number of threads may change it at once.

#ifndef GYRE_TESTS_SOAK_ITEMS_H_
#define GYRE_TESTS_SOAK_ITEMS_H_

#include "tests/process/workload.h"

typedef struct item item;

static inline size_t random_below(uint64_t *random, size_t bound) {
  return test_random(random) % bound;
}

void build_graph(uint64_t *random);

// A new item that refers to others, new and shared.
item *new_item(uint64_t *random);

// These three check all that they reach, and are async-signal-safe.
#define check_item(root) check_item_in(root, __func__)
void check_item_in(item *root, const char *function);
void check_part_of_graph(uint64_t *random);
void check_graph(void);

// Adds, drops and moves references, for about a millisecond.
void change_graph(uint64_t *random);

typedef struct {
  uint64_t made, weak_cleared, finalizers_added, finalizers_run;
} item_counts;
item_counts count_items(void);

// Drops the graph's roots.
void drop_graph(void);

#endif  // GYRE_TESTS_SOAK_ITEMS_H_
