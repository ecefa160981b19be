#include "tests/compat/client/client.h"

typedef struct node {
  struct node *next;
  bool finalized;
} node;

typedef void registration(void *, GC_finalization_proc, void *, GC_finalization_proc *, void **);

static int finalized, before_next, notices;
static node *volatile kept[MANY];

static void finalize(void *object, void *data) {
  node *self = object;
  CHECK(!self->finalized && !strcmp(data, "data"));
  self->finalized = true;
  before_next += self->next && !self->next->finalized;
  finalized++;
}

static node *new_node(registration *add, node *next) {
  node *self = GC_NEW(node);
  self->next = next;
  add(self, finalize, GC_strdup("data"), nullptr, nullptr);
  return self;
}

static void count_notice(void) { notices++; }

// Returns how many ran.
static int run_cycle(void) {
  GC_gcollect();
  return GC_invoke_finalizers();
}

static void make_pairs(registration *outer, registration *inner) {
  GC_set_finalize_on_demand(1);
  GC_disable();
  for (int i = 0; i < MANY; i++) new_node(outer, new_node(inner, nullptr));
  GC_enable();
}

static void check_outer_come_first(void) {
  int first = run_cycle();
  CHECK(first > MOST && first <= MANY && before_next == first);
  CHECK(run_cycle() > MOST);
}

CASE(ordered_finalizers) {
  make_pairs(GC_register_finalizer, GC_register_finalizer);
  check_outer_come_first();
}

CASE(finalizers_that_wait_for_unordered_ones) {
  GC_set_java_finalization(1);
  make_pairs(GC_register_finalizer_no_order, GC_register_finalizer_unreachable);
  check_outer_come_first();
}

CASE(unordered_finalizers) {
  make_pairs(GC_register_finalizer_no_order, GC_register_finalizer_no_order);
  GC_set_finalizer_notifier(count_notice);
  GC_gcollect();
  CHECK(notices == 1 && !finalized && GC_should_invoke_finalizers());
  collect();
  CHECK(GC_invoke_finalizers() > 2 * MOST && !GC_should_invoke_finalizers());
}

static void make_loops(registration *add) {
  for (int i = 0; i < MANY; i++) {
    node *self = new_node(add, nullptr);
    self->next = self;
  }
}

CASE(finalizers_of_objects_that_point_to_themselves) {
  GC_set_warn_proc(GC_ignore_warn_proc);
  make_loops(GC_register_finalizer);
  collect();
  CHECK(finalized == 0);
  make_loops(GC_register_finalizer_ignore_self);
  collect();
  CHECK(finalized > MOST && finalized <= MANY);
}

CASE(allocation_runs_finalizers) {
  for (int i = 0; i < MANY; i++) new_node(GC_register_finalizer, nullptr);
  for (int i = 0; i < 20000; i++) kept[0] = GC_MALLOC(1000);
  CHECK(finalized > MOST);
}

CASE(removing_a_finalizer) {
  for (int i = 0; i < MANY; i++) {
    GC_finalization_proc old;
    void *data;
    GC_register_finalizer(new_node(GC_register_finalizer, nullptr), nullptr, nullptr, &old, &data);
    CHECK(old == finalize && !strcmp(data, "data"));
  }
  collect();
  CHECK(finalized == 0);
}

static void resurrect(void *object, void *) { kept[finalized++] = object; }

static int count_zeros(const GC_word *words) {
  int count = 0;
  for (int i = 0; i < MANY; i++) count += !words[i];
  return count;
}

CASE(long_links_outlast_resurrection) {
  static GC_word links[MANY];
  for (int i = 0; i < MANY; i++) {
    void *object = new_watched();
    links[i] = 1;
    CHECK(GC_register_long_link((void **)&links[i], object) == GC_SUCCESS);
    GC_register_finalizer(object, resurrect, nullptr, nullptr, nullptr);
  }
  CHECK(dead_count() > MOST && finalized > MOST && count_zeros(links) == 0);
  for (int i = 0; i < MANY; i++) kept[i] = nullptr;
  collect();
  CHECK(count_zeros(links) > MOST);
}

CASE(moving_and_removing_links) {
  static GC_word from[MANY], to[MANY], removed[MANY];
  for (int i = 0; i < MANY; i++) {
    void *object = GC_MALLOC(32);
    void **first = (void **)&from[i], **second = (void **)&to[i], **third = (void **)&removed[i];
    from[i] = to[i] = removed[i] = 1;
    CHECK(GC_general_register_disappearing_link(first, object) == GC_SUCCESS);
    CHECK(GC_general_register_disappearing_link(first, object) == GC_DUPLICATE);
    CHECK(GC_general_register_disappearing_link(third, object) == GC_SUCCESS);
    CHECK(GC_move_disappearing_link(first, third) == GC_DUPLICATE);
    CHECK(GC_move_disappearing_link(first, second) == GC_SUCCESS);
    CHECK(GC_move_disappearing_link(first, second) == GC_NOT_FOUND);
    CHECK(GC_unregister_disappearing_link(third) && !GC_unregister_disappearing_link(third));
  }
  collect();
  CHECK(count_zeros(to) > MOST && !count_zeros(from) && !count_zeros(removed));
}

CASE(links_die_with_the_objects_that_hold_them) {
  static GC_hidden_pointer places[MANY];
  kept[0] = GC_NEW(node);
  GC_disable();
  for (int i = 0; i < MANY; i++) {
    void **place = GC_MALLOC_ATOMIC(32);
    GC_general_register_disappearing_link(place, kept[0]);
    places[i] = GC_HIDE_POINTER(place);
  }
  GC_enable();
  collect();
  int gone = 0;
  for (int i = 0; i < MANY; i++) {
    gone += !GC_unregister_disappearing_link(GC_REVEAL_POINTER(places[i]));
  }
  CHECK(gone > MOST);
}
