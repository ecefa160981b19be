// A policy of the test's own, which counts references as LXR would.

#include <string.h>

#include "core/threads/policy.h"
#include "tests/barriers/writes.h"

enum { ITEMS = 5, CHANGES = 40, STORES = 100 };

static long counts[ITEMS + 1];  // By the item's number.
static size_t logged;
static holder watched;

static void count(const gyre_slot *slot, uintptr_t word, long change) {
  if ((size_t)((item_field *)slot->address - watched.slots) >= SLOTS || !word) return;
  counts[((item *)word)->number] += change;
  logged += change > 0;
}

static void on_incoming(gyre_thread *, const gyre_slot *slot, uintptr_t word) {
  count(slot, word, 1);
}

static void on_outgoing(gyre_thread *, const gyre_slot *slot, uintptr_t word) {
  count(slot, word, -1);
}

static void add_counting_policy(void) {
  static const gyre_policy counting = {.incoming = on_incoming, .outgoing = on_outgoing};
  test_plan();  // Starts Gyre, so that the plan's policies come first.
  gyre_add_policy(&counting);
}

static void check_counts(void) {
  long actual[ITEMS + 1] = {};
  for (size_t i = 0; i < SLOTS; i++) {
    item *found = GYRE_LOAD(watched.slots[i]);
    if (found) actual[found->number]++;
  }
  CHECK(!memcmp(actual + 1, counts + 1, ITEMS * sizeof *counts));
}

static void count_changes(unsigned mechanism, const way *how, item *const *items) {
  uint64_t random = 1;
  for (size_t i = 0; i < CHANGES; i++) {
    size_t index = 1 + test_random(&random) % (SLOTS - 3);
    item *value = items[test_random(&random) % (ITEMS + 1)];
    if (how) {
      how->write(watched, index, value);
    } else {
      write_plainly(watched, index, value, mechanism, OMIT_NOTHING);
    }
    check_counts();
    gyre_collect_local();  // Under the generational plan, this makes every field log again.
  }
}

static void watch_new_holder(void) {
  set_stage(SMALL_OBJECT);
  watched = staged_holder();
  gyre_retain(watched.object);
  memset(counts, 0, sizeof counts);
}

void scenario_counting_policy(void) {
  add_counting_policy();
  item *items[ITEMS + 1] = {nullptr};
  for (long i = 1; i <= ITEMS; i++) items[i] = gyre_retain(new_item(i));
  long by_field[ITEMS + 1];
  for (unsigned mechanism = GYRE_MECHANISM_FIELD; mechanism <= GYRE_MECHANISM_SLICE;
       mechanism *= 2) {
    watch_new_holder();
    count_changes(mechanism, nullptr, items);
    if (mechanism == GYRE_MECHANISM_FIELD) memcpy(by_field, counts, sizeof counts);
    CHECK(!memcmp(by_field, counts, sizeof counts));
  }
  CHECK(logged >= CHANGES);
  // Some of these write a field twice, and the generational plan logs only the first.
  for (const way *how = ways; how->name && test_plan() == GYRE_PLAN_CONCURRENT; how++) {
    describe_case(how->name, "");
    watch_new_holder();
    count_changes(0, how, items);
  }
}

void scenario_field_is_logged_once(void) {
  add_counting_policy();
  watch_new_holder();
  for (size_t cycle = 1; cycle <= 3; cycle++) {
    item *value = new_item(1);
    for (size_t i = 0; i < STORES; i++) {
      GYRE_STORE(watched.slots[0], value);
      write_plainly(watched, SLOTS - 1, value, GYRE_MECHANISM_FIELD, OMIT_NOTHING);
    }
    CHECK(logged == 2 * cycle);
    gyre_collect_local();
  }
}

// Each "after" traces the object, and so does each "before" that logs it.
static void count_befores_that_log(void *result) {
  size_t traces = foreign_trace_count();
  for (size_t i = 0; i < STORES; i++) {
    write_plainly(staged_holder(), i % SLOTS, new_item(1), GYRE_MECHANISM_OBJECT, OMIT_NOTHING);
  }
  *(size_t *)result = foreign_trace_count() - traces - STORES;
}

void scenario_object_is_logged_once(void) {
  set_stage(FOREIGN_OBJECT);
  for (int cycle = 0; cycle < 3; cycle++) {
    size_t logs;
    call_and_scrub(count_befores_that_log, &logs);
    CHECK(logs == 0);
    collect_around(count_befores_that_log, &logs);
    CHECK(logs == 1);
  }
}
