#include "tests/compat/client/client.h"

static void **outside;

static void fill(void *volatile *words) {
  for (int i = 0; i < MANY; i++) words[i] = new_watched();
}

CASE(added_roots) {
  outside = calloc(MANY, sizeof *outside);
  GC_add_roots(outside, outside + 1);
  GC_add_roots(outside, outside + MANY);
  fill(outside);
  CHECK(dead_count() == 0);
  GC_remove_roots(outside, outside + MANY);
  CHECK(dead_count() > MOST);
}

CASE(excluded_static_data) {
  static void *words[3 * MANY];
  for (size_t i = 0; i < 3; i++) fill(words + i * MANY);
  CHECK(dead_count() == 0);
  GC_exclude_static_roots(&words[MANY], &words[MANY + MANY]);
  CHECK(dead_count() > MOST && dead_count() <= MANY);
}

static GC_push_other_roots_proc earlier;

static void push_outside(void) {
  earlier();
  GC_push_all_eager(outside, outside + MANY);
}

CASE(pushed_roots) {
  outside = calloc(MANY, sizeof *outside);
  earlier = GC_get_push_other_roots();
  GC_set_push_other_roots(push_outside);
  fill(outside);
  CHECK(dead_count() == 0);
  GC_set_push_other_roots(earlier);
  CHECK(dead_count() > MOST);
}
