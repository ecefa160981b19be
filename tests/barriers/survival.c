// Whether an item lives or dies after a write: with the barriers, and with part of them left out.

#include <stdio.h>

#include "tests/barriers/writes.h"

enum { INDEX = 3, NUMBER = 42 };

typedef struct {
  const way *way;  // If NULL, the write is a plain one.
  unsigned mechanism;
  omission omitted;
} writer;

static GYRE_WEAK_FIELD(item) watched;
static GYRE_FIELD(item_field) refuge;

static void write_with(const writer *self, item *value) {
  if (self->way) {
    self->way->write(staged_holder(), INDEX, value);
  } else {
    write_plainly(staged_holder(), INDEX, value, self->mechanism, self->omitted);
  }
}

static void blame(void *object, size_t index) {
  fprintf(stderr, "blame offset %zu of the object at %p\n", index * sizeof(item_field), object);
}

static void for_every_way(void (*scenario)(holder_kind, writer *)) {
  for (const way *how = ways; how->name; how++) {
    for (holder_kind kind = 0; kind < HOLDER_KINDS; kind++) {
      describe_case(how->name, holder_names[kind]);
      if (is_possible(how, kind)) scenario(kind, &(writer){.way = how});
    }
  }
}

static void write_new_item(void *argument) {
  const writer *self = argument;
  if (!self->way) blame(staged_holder().object, INDEX);
  write_with(self, new_item(NUMBER));
}

static void check_young_item(void *) {
  item *young_item = GYRE_LOAD(staged_holder().slots[INDEX]);
  CHECK(is_item(young_item, NUMBER));
}

static void store_young_value(holder_kind kind, writer *self) {
  set_stage(kind);
  call_and_scrub(write_new_item, self);
  gyre_options options;
  gyre_get_options(&options);
  if (options.verify)
    gyre_collect();  // It reports the field before another object takes its place.
  collect_young_and_reuse();
  call_and_scrub(check_young_item, nullptr);
  test_collect();
  call_and_scrub(check_young_item, nullptr);
}

void scenario_young_value_survives(void) { for_every_way(store_young_value); }

void scenario_store_young_value(unsigned mechanism, omission omitted) {
  store_young_value(SMALL_OBJECT, &(writer){nullptr, mechanism, omitted});
}

static void watch_new_item(void *kind) {
  item *fresh = new_item(NUMBER);
  GYRE_STORE(watched, fresh);
  if (!kind) return;
  unsigned mechanism =
      *(holder_kind *)kind == FOREIGN_OBJECT ? GYRE_MECHANISM_OBJECT : GYRE_MECHANISM_FIELD;
  write_plainly(staged_holder(), INDEX, fresh, mechanism, OMIT_NOTHING);
}

// During marking a new object is born marked, and the marker never looks into it.
static void give_refuge(item *refugee, bool blames) {
  item_field *fresh = GYRE_NEW_FIELDS(item_field, 2);
  GYRE_STORE(fresh[1], refugee);
  GYRE_STORE(refuge, fresh);
  if (blames) blame(fresh, 1);
}

static void check_refugee(void *) {
  item *refugee = GYRE_LOAD(watched);
  CHECK(is_item(refugee, NUMBER));
  CHECK(GYRE_LOAD(GYRE_LOAD(refuge)[1]) == refugee);
}

static void move_to_refuge(void *argument) {
  const writer *self = argument;
  give_refuge(GYRE_LOAD(staged_holder().slots[INDEX]), !self->way);
  write_with(self, nullptr);
}

static void overwrite_during_marking(holder_kind kind, writer *self) {
  set_stage(kind);
  call_and_scrub(watch_new_item, &kind);
  collect_around(move_to_refuge, self);
  call_and_scrub(check_refugee, nullptr);
}

void scenario_value_moved_during_marking_survives(void) { for_every_way(overwrite_during_marking); }

void scenario_overwrite_during_marking(unsigned mechanism, omission omitted) {
  overwrite_during_marking(SMALL_OBJECT, &(writer){nullptr, mechanism, omitted});
}

static void rescue_watched_item(void *with_barrier) {
  item *found =
      *(bool *)with_barrier ? GYRE_LOAD(watched) : gyre_use_word(gyre_record_word(&watched));
  CHECK(found);
  give_refuge(found, true);
}

static void leave_refuge(void *) { GYRE_STORE(refuge, nullptr); }

void scenario_read_weak_during_marking(bool with_barrier) {
  set_stage(SMALL_OBJECT);
  call_and_scrub(watch_new_item, nullptr);
  collect_around(rescue_watched_item, &with_barrier);
  call_and_scrub(check_refugee, nullptr);
  call_and_scrub(leave_refuge, nullptr);
  test_collect();
  CHECK(!(with_barrier ? gyre_read_weak_word(&watched) : gyre_record_word(&watched)));
}

static void write_null(void *self) { write_with(self, nullptr); }

static void let_die(holder_kind kind, writer *self) {
  set_stage(kind);
  call_and_scrub(watch_new_item, &kind);
  call_and_scrub(write_null, self);
  test_collect();
  CHECK(!GYRE_LOAD(watched));
}

void scenario_overwritten_value_dies(void) { for_every_way(let_die); }

static void copy_out_of_young_foreign_object(void *slots) {
  holder source = new_foreign_object();
  *(item_field **)slots = source.slots;
  write_plainly(source, INDEX, new_item(NUMBER), GYRE_MECHANISM_OBJECT, OMIT_NOTHING);
  GYRE_COPY_FIELDS(staged_holder().slots, source.slots, SLOTS);
  gyre_keep_alive(source.object);
}

// The source is outside the heap, and yet it is no root, so what it holds may be local.
void scenario_copy_from_foreign_memory(void) {
  static item_field *slots;
  set_stage(SMALL_OBJECT);
  call_and_scrub(copy_out_of_young_foreign_object, &slots);
  collect_young_and_reuse();
  call_and_scrub(check_young_item, nullptr);
}
