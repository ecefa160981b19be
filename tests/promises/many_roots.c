// A cycle reads all the roots, so the more of them there are, the fewer cycles there must be.

#include <gyre/runtime.h>
#include <stdlib.h>

#include "tests/api/fixtures.h"

enum { ROOT_MIB = 48, GARBAGE_MIB = 192 };

static void *roots;

static void make_old_garbage(void) {
  gyre_collect();
  uint64_t before = test_stats().cycles;
  for (size_t i = 0; i < GARBAGE_MIB * MIB / 4096; i++)
    gyre_release(gyre_retain(gyre_alloc_bytes(4000)));
  CHECK_THAT(test_stats().cycles - before, <=, GARBAGE_MIB / (ROOT_MIB / 4));
  CHECK_THAT(test_stats().cycles - before, >, 0);
}

CASE(ManyRoots, InARange, CONCURRENT | CONSERVATIVE) {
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
  CHECK(!gyre_thread_create(&thread, &attributes, make_it_below_a_large_frame, NULL));
  CHECK(!pthread_join(thread, NULL));
}
