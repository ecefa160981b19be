// <gyre/runtime.h> on every port and under every plan. The client tests the rest of it, on the
// host.

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/support.h"

#define CHECK(condition) ((condition) ? (void)0 : (printf("failed: %s\n", #condition), exit(1)))

enum { COUNT = 100 };

// A chain ends with its block, so now and then one is short.
static void check_chains(void) {
  size_t long_chains = 0;
  for (size_t bytes = 16; bytes <= 400; bytes += 16) {
    bool conservative = bytes % 32;
    void *head;
    gyre_alloc_chain(&head, bytes, conservative);
    size_t count = 0;
    for (char *at = head; at; at = *(char **)at, count++) {
      gyre_object_info info;
      CHECK(gyre_inspect(at + bytes - 1, &info));
      CHECK(info.start == at && info.bytes == bytes && info.conservative == conservative);
    }
    CHECK(count >= 1);
    long_chains += count > 1;
  }
  CHECK(test_plan() == GYRE_PLAN_CONSERVATIVE ? long_chains > 10 : long_chains == 0);
}

// Each parent points to itself and to a child.
static uintptr_t parents[COUNT];
static size_t children_kept;
static bool allowed;

static void make_parents(void *) {
  for (size_t i = 0; i < COUNT; i++) {
    void **parent = gyre_alloc_conservative(2 * sizeof(void *));
    parent[0] = parent;
    parent[1] = gyre_alloc_bytes(8);
    parents[i] = test_disguise(parent);
  }
}

static bool begin(gyre_cycle_cause cause) { return allowed && cause == GYRE_CAUSE_REQUEST; }

static void keep_parents(void) {
  for (size_t i = 0; i < COUNT; i++) {
    void **parent = test_reveal(parents[i]);
    if (!gyre_is_unmarked(parent)) continue;
    gyre_mark_referents(parent, true);
    children_kept += gyre_is_unmarked(parent) && !gyre_is_unmarked(parent[1]);
    gyre_mark(parent);
  }
}

static void check_hooks(void) {
  static const gyre_cycle_hooks hooks = {.begin = begin, .marked = keep_parents};
  gyre_set_cycle_hooks(&hooks);
  test_run_and_forget(make_parents, nullptr);
  uint64_t cycles = test_stats().cycles;
  test_collect();
  CHECK(test_stats().cycles == cycles);
  allowed = true;
  test_collect();
  CHECK(children_kept > COUNT / 2);
  gyre_object_info info;
  for (size_t i = 0; i < COUNT; i++) CHECK(gyre_inspect(test_reveal(parents[i]), &info));
  gyre_set_cycle_hooks(nullptr);
  test_collect();
  size_t left = 0;
  for (size_t i = 0; i < COUNT; i++) left += gyre_inspect(test_reveal(parents[i]), &info);
  CHECK(left < COUNT / 2);
}

int main(void) {
  check_chains();
  if (test_plan() == GYRE_PLAN_CONSERVATIVE) check_hooks();
  return 0;
}
