#include <string.h>

#include "tests/barriers/stage.h"

enum { LENGTH = 12000, OPERATIONS = 24 };

static GYRE_FIELD(item_field) array;
static long expected[LENGTH];  // The items' numbers, or 0 for NULL.

static void check_array(void *) {
  item_field *slots = GYRE_LOAD(array);
  for (size_t i = 0; i < LENGTH; i++) {
    item *found = GYRE_LOAD(slots[i]);
    CHECK(expected[i] ? is_item(found, expected[i]) : !found);
  }
}

// The lengths go from none to most of the array, which Gyre does in several pieces.
static void change_array(void *random) {
  item_field *slots = GYRE_LOAD(array);
  for (size_t i = 0; i < LENGTH; i += 1 + test_random(random) % 4) {
    GYRE_STORE(slots[i], new_item(expected[i] = (long)(test_random(random) % 1000000) + 1));
  }
  for (size_t i = 0; i < OPERATIONS; i++) {
    size_t count = i < 8 ? i : test_random(random) % (i % 8 < 2 ? LENGTH / 16 : LENGTH);
    size_t to = test_random(random) % (LENGTH - count),
           from = test_random(random) % (LENGTH - count);
    if (i % 8 < 2) {
      long number = i % 8 ? (long)i : 0;
      GYRE_FILL_FIELDS(slots + to, gyre_ref_to(number ? new_item(number) : nullptr, 0), count);
      for (size_t j = 0; j < count; j++) expected[to + j] = number;
    } else {
      GYRE_COPY_FIELDS(slots + to, slots + from, count);
      memmove(expected + to, expected + from, count * sizeof *expected);
    }
  }
}

void scenario_bulk_operations_match_memmove(void) {
  uint64_t random = 1;
  set_stage(SMALL_OBJECT);
  GYRE_STORE(array, GYRE_NEW_FIELDS(item_field, LENGTH));
  for (int round = 0; round < 2; round++) {
    call_and_scrub(change_array, &random);
    collect_young_and_reuse();
    call_and_scrub(check_array, nullptr);
    collect_around(change_array, &random);
    call_and_scrub(check_array, nullptr);
  }
}
