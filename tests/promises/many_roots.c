// A cycle reads all the roots, so the more of them there are, the fewer cycles there must be.

#include <gyre/runtime.h>
#include <stdlib.h>

#include "tests/api/fixtures.h"

enum { ROOT_MIB = 48, CYCLES = 5 };

static void *roots;

static void make_old_garbage(void) {
  gyre_collect();
  size_t garbage = 0;
  for (uint64_t end = test_stats().cycles + CYCLES; test_stats().cycles < end; garbage += 4096) {
    CHECK_THAT(garbage, <, 4096 * MIB);
    gyre_release(gyre_retain(gyre_alloc_bytes(4000)));
  }
  CHECK_THAT(garbage / CYCLES, >=, ROOT_MIB * MIB / 6);
}

CASE(ManyRoots, InARange, CONSERVATIVE) {
  gyre_add_conservative_roots(roots = calloc(ROOT_MIB, MIB), ROOT_MIB * MIB);
  make_old_garbage();
}

static void visit_roots(gyre_visitor *visitor) {
  gyre_visit_pinned_range(visitor, roots, (char *)roots + ROOT_MIB * MIB);
}

CASE(ManyRoots, FromAHook, CONSERVATIVE) {
  roots = calloc(ROOT_MIB, MIB);
  static const gyre_cycle_hooks hooks = {.roots = visit_roots};
  gyre_set_cycle_hooks(&hooks);
  make_old_garbage();
}

static void *make_it_below_a_large_frame(void *unused) {
  char frame[ROOT_MIB * MIB];
  gyre_keep_alive(frame);
  make_old_garbage();
  gyre_keep_alive(frame);
  return unused;
}

CASE(ManyRoots, OnAStack, CONSERVATIVE) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  CHECK(!pthread_attr_setstacksize(&attributes, (ROOT_MIB + 8) * MIB));
  CHECK(!gyre_thread_create(&thread, &attributes, make_it_below_a_large_frame, nullptr));
  CHECK(!pthread_join(thread, nullptr));
}
