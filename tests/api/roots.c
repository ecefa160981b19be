// What keeps an object alive or in place, and what stays the same when it moves.

#include <semaphore.h>
#include <stdlib.h>

#include "tests/api/fixtures.h"

enum { RANGE = 100 };
static cell_field *range;

static void fill_range(void) {
  for (long i = 0; i < RANGE; i++) GYRE_STORE(range[i], new_cell(i));
  watch(GYRE_LOAD(range[RANGE - 1]));
}

static void check_range(void) {
  for (long i = 0; i < RANGE; i++) CHECK_EQUAL(GYRE_LOAD(range[i])->value, i);
}

// Returns whether the range's objects moved.
static bool exercise_range(void) {
  build_sparsely(fill_range);
  uintptr_t before = peek(range);
  test_collect();
  bool moved = peek(range) != before;
  elsewhere(check_range);
  gyre_remove_roots(range);
  test_collect();
  CHECK(!watched_is_alive());
  free(range);
  return moved;
}

CASE(RootRanges, ExactOnesFollowTheirObjectsUntilRemoved, ALL_PLANS | VERIFIED) {
  range = calloc(RANGE, sizeof *range);
  GYRE_ADD_ROOTS(range, RANGE);
  CHECK_EQUAL(exercise_range(), test_plan() != GYRE_PLAN_CONSERVATIVE);
}

CASE(RootRanges, ConservativeOnesPinUntilRemoved, ALL_PLANS | VERIFIED) {
  range = calloc(RANGE, sizeof *range);
  gyre_add_conservative_roots(range, RANGE * sizeof *range);
  CHECK(!exercise_range());
}

enum { MANY_RANGES = 2000 };
static bool added[MANY_RANGES];

static void toggle_ranges(void) {
  static uint64_t seed;
  for (long step = 0; step < 3 * MANY_RANGES; step++) {
    long i = (long)(test_random(&seed) % MANY_RANGES);
    if ((added[i] = !added[i])) {
      GYRE_ADD_ROOTS(&range[i], 1);
      GYRE_STORE(range[i], new_cell(i));
    } else {
      GYRE_STORE(range[i], nullptr);
      gyre_remove_roots(&range[i]);
    }
  }
}

CASE(RootRanges, ManyComeAndGoInAnyOrder, ALL_PLANS | VERIFIED) {
  range = calloc(MANY_RANGES, sizeof *range);
  for (int round = 0; round < 4; round++) {
    elsewhere(toggle_ranges);
    test_collect();
    for (long i = 0; i < MANY_RANGES; i++) {
      if (added[i]) CHECK_EQUAL(GYRE_LOAD(range[i])->value, i);
    }
  }
}

static cell_field fixed[3];

static void build_fixed(void) {
  GYRE_STORE(fixed[0], gyre_make_immovable(new_cell(1)));
  watch(GYRE_LOAD(fixed[0]));
  scatter();
  GYRE_STORE(fixed[1], gyre_alloc_aligned(64, 16));
  GYRE_STORE(fixed[2], gyre_alloc_bytes(40 * KIB));
}

CASE(Immovable, StaysWhileOthersMoveAndCanDie, MOVING_PLANS | VERIFIED | STRESSED) {
  build_sparsely(build_fixed);
  uintptr_t before[COUNT_OF(fixed)];
  for (size_t i = 0; i < COUNT_OF(fixed); i++) before[i] = peek(&fixed[i]);
  plant_list(10000);
  collect_and_move();
  for (size_t i = 0; i < COUNT_OF(fixed); i++) CHECK_EQUAL(peek(&fixed[i]), before[i]);
  CHECK(watched_is_alive());
  forget(&fixed[0]);
  test_collect();
  CHECK(!watched_is_alive());
}

static uintptr_t retained;

static void retain_twice(void) {
  cell *list = gyre_retain(gyre_retain(new_list(3)));
  watch(list);
  retained = test_disguise(list);
}

static void use_and_release(void) {
  check_list(test_reveal(retained), 3);
  gyre_release(test_reveal(retained));
}

CASE(Retain, IsCountedAndPins, ALL_PLANS | VERIFIED) {
  build_sparsely(retain_twice);
  for (int holds = 2; holds >= 0; holds--) {
    test_collect();
    CHECK_EQUAL(watched_is_alive(), holds > 0);
    if (holds) elsewhere(use_and_release);
  }
}

enum { HASHED = 10000 };
static uint32_t hashes[HASHED];

static void hash_list(void) {
  GYRE_STORE(root, new_list(HASHED));
  for (cell *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
    hashes[at->value - 1] = gyre_identity_hash(at);
  }
}

static void check_hashes(void) {
  size_t repeats = 0;
  for (cell *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
    CHECK_EQUAL(gyre_identity_hash(at), hashes[at->value - 1]);
    repeats += hashes[at->value - 1] == hashes[at->value % HASHED];
  }
  CHECK_THAT(repeats, <, 3);
}

CASE(IdentityHash, SurvivesOneMoveAfterAnother, ALL_PLANS | VERIFIED | STRESSED) {
  build_sparsely(hash_list);
  for (int moves = 0; moves < 3; moves++) {
    uint64_t enough = test_stats().objects_moved + HASHED / 2;
    do {
      collect_and_move();
    } while (test_plan() != GYRE_PLAN_CONSERVATIVE && test_stats().objects_moved < enough);
    elsewhere(check_hashes);
  }
}

static sem_t loaded, collected;

static void *only_read(void *unused) {
  cell *list = GYRE_LOAD(root);
  sem_post(&loaded);
  while (sem_wait(&collected)) {
  }
  check_list(list, 10);
  return unused;
}

CASE(Threads, AFirstLoadAttaches, ALL_PLANS | VERIFIED) {
  plant_list(10);
  sem_init(&loaded, 0, 0);
  sem_init(&collected, 0, 0);
  pthread_t reader;
  CHECK(!pthread_create(&reader, nullptr, only_read, nullptr));
  while (sem_wait(&loaded)) {
  }
  forget(&root);
  test_collect();
  sem_post(&collected);
  pthread_join(reader, nullptr);
}
