#include "tests/barriers/moving.h"

typedef struct {
  void (*make)(item_field *field, long number);
  item_field *original, *copy;
} scattering;

static void scatter(void *argument) {
  scattering *self = argument;
  for (long i = 0; i < SCATTERED; i++) {
    self->make(&self->original[i], i);
    test_litter(1024);
  }
}

static void copy(void *argument) {
  scattering *self = argument;
  self->copy = GYRE_NEW_FIELDS(item_field, SCATTERED);
  GYRE_COPY_FIELDS(self->copy, self->original, SCATTERED);
}

item_field *scatter_and_move(void (*make)(item_field *field, long number)) {
  set_stage(SMALL_OBJECT);
  scattering self = {make, gyre_retain(GYRE_NEW_FIELDS(item_field, SCATTERED)), nullptr};
  test_run_and_forget(scatter, &self);
  uint64_t moved = test_stats().objects_moved;
  collect_around(copy, &self);
  CHECK((test_stats().objects_moved > moved) == (test_plan() != GYRE_PLAN_CONSERVATIVE));
  gyre_release(self.original);
  return self.copy;
}

static void make_item(item_field *field, long number) { GYRE_STORE(*field, new_item(number)); }

void scenario_read_after_moving(bool with_barrier) {
  item_field *fields = scatter_and_move(make_item);
  for (long i = 0; i < SCATTERED; i++) {
    CHECK(is_item(with_barrier ? GYRE_LOAD(fields[i]) : (item *)*(gyre_word *)&fields[i], i));
  }
  CHECK((test_stats().barrier_faults > 0) == (test_plan() == GYRE_PLAN_CONCURRENT));
}

void scenario_atomics_see_through_old_addresses(void) {
  item_field *fields = scatter_and_move(make_item);
  size_t stale = 0;
  for (long i = 0; i < SCATTERED; i++) {
    // Not recorded, or the fault would heal the field.
    uintptr_t word = *(gyre_word *)&fields[i];
    item *current = gyre_use_word(word);
    stale += *(volatile gyre_word *)&fields[i] != (uintptr_t)current;
    if (i % 2) {
      CHECK(GYRE_COMPARE_AND_SWAP(fields[i], current, nullptr));
    } else {
      CHECK(GYRE_EXCHANGE(fields[i], nullptr) == current);
    }
    CHECK(is_item(current, i) && !GYRE_LOAD(fields[i]));
  }
  CHECK((stale > 0) == (test_plan() == GYRE_PLAN_CONCURRENT));
}
