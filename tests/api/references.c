// References to objects that have moved: the two-step load, tags, atomics and the fault handler.

#include <signal.h>

#include "arch/test_support.h"
#include "tests/api/fixtures.h"

static uint64_t faults(void) { return test_stats().barrier_faults; }

// Leaves `root` with the old address of a list, and returns that.
static gyre_ref plant_stale_list(long length) {
  plant_list(length);
  gyre_ref old = move_target(&root);
  make_stale(&root, old);
  return old;
}

CASE(StaleField, CostsOneFaultAndIsHealed, CONCURRENT) {
  gyre_ref old = plant_stale_list(3);
  for (int i = 0; i < 10; i++) check_list(GYRE_LOAD(root), 3);
  CHECK_EQUAL(faults(), 1);
  CHECK(GYRE_RECORD(root).bits != old.bits);
}

CASE(StaleField, OneFaultHealsAllThatTheRingNames, CONCURRENT) {
  enum { FIELDS = GYRE_RING_ENTRIES / 2 };
  gyre_ref old = plant_stale_list(3);
  cell_field *fields = GYRE_NEW_FIELDS(cell_field, FIELDS);
  for (size_t i = 0; i < FIELDS; i++) GYRE_STORE_REF(fields[i], old);
  for (size_t i = 0; i < FIELDS; i++) CHECK_EQUAL(GYRE_RECORD(fields[i]).bits, old.bits);
  CHECK_EQUAL(faults(), 0);
  for (size_t i = 0; i < FIELDS; i++) check_list(GYRE_LOAD(fields[i]), 3);
  CHECK_EQUAL(faults(), 1);
}

CASE(StaleField, ComparesAndSwapsByIdentity, CONCURRENT | VERIFIED) {
  gyre_ref old = plant_stale_list(3);
  cell *current = GYRE_LOAD(root), *other = new_cell(9);
  make_stale(&root, old);
  CHECK(!GYRE_COMPARE_AND_SWAP(root, other, nullptr));
  make_stale(&root, old);
  CHECK(GYRE_COMPARE_AND_SWAP(root, current, other));
  CHECK(GYRE_LOAD(root) == other);
  CHECK(!GYRE_COMPARE_AND_SWAP_REF(root, old, gyre_ref_from_bits(0)));
  GYRE_STORE(root, current);
  CHECK(GYRE_COMPARE_AND_SWAP_REF(root, old, gyre_ref_to(other, 0)));
  CHECK(GYRE_LOAD(root) == other);
}

CASE(StaleField, ExchangesForTheCurrentAddress, CONCURRENT | VERIFIED) {
  gyre_ref old = plant_stale_list(3);
  cell *current = GYRE_EXCHANGE(root, nullptr);
  CHECK((uintptr_t)current != old.bits && !GYRE_LOAD(root));
  check_list(current, 3);
  make_stale(&root, old);
  CHECK(gyre_same(GYRE_EXCHANGE_REF(root, gyre_ref_from_bits(0)), gyre_ref_to(current, 0)));
}

CASE(StaleRef, IsTheSameObjectAndCostsOneFault, CONCURRENT) {
  gyre_ref old = plant_stale_list(3), used = old;
  cell *current = gyre_use(&used, UINTPTR_MAX);
  CHECK(used.bits != old.bits && gyre_use(&used, UINTPTR_MAX) == current);
  CHECK(gyre_same(old, used) && gyre_same(used, old));
  CHECK(!gyre_same(old, GYRE_RECORD(current->next)) && !gyre_same(old, gyre_ref_from_bits(0)));
  CHECK_EQUAL(faults(), 1);
}

CASE(StaleRef, OnTheStackKeepsItsObjectForManyCycles, CONCURRENT | VERIFIED) {
  volatile uintptr_t bits = plant_stale_list(3).bits;
  forget(&root);
  for (int i = 0; i < 4; i++) test_collect();
  check_list(gyre_use(&(gyre_ref){bits}, UINTPTR_MAX), 3);
  CHECK_EQUAL(faults(), 1);
}

static void add_code(void) {
  gyre_add_code(gyre_test_load_without_use_begin, gyre_test_load_without_use_end);
}

CASE(RegisteredCode, MayLoadWithoutUse, CONCURRENT) {
  add_code();
  CHECK_EQUAL(gyre_test_load_without_use((void *)plant_stale_list(3).bits), 3);
  CHECK_EQUAL(faults(), 1);
}

#define HIDDEN "gyre: fatal: the object at 0x[0-9a-f]+ has moved.*was hidden from Gyre.*#0 .*#1 "

FATAL_CASE(RegisteredCode, MayNotOnceRemoved, CONCURRENT, SIGABRT, HIDDEN) {
  add_code();
  gyre_remove_code(gyre_test_load_without_use_begin);
  gyre_test_load_without_use((void *)plant_stale_list(3).bits);
}

FATAL_CASE(HiddenPointer, IsNamed, CONCURRENT, SIGABRT,
           "was hidden.*#0 HiddenPointer_IsNamed .*#1 ") {
  ((volatile cell *)plant_stale_list(3).bits)->value = 1;
}

// The immediate has the address of the object in its address bits, under another tag.
static struct {
  gyre_tagging tagging;
  uintptr_t reference_bits, immediate_bits, disguised_immediate;
} scheme;

static gyre_tagged_field tagged_root, immediate_root;

typedef struct {
  gyre_tagged_field reference, immediate, dead_immediate;
} tagged_box;
GYRE_LAYOUT(tagged_box, reference, immediate, dead_immediate);

static void build_tagged(void) {
  tagged_box *box = GYRE_NEW(tagged_box);
  cell *list = new_list(3), *dead = new_cell(0);
  gyre_ref immediate = gyre_ref_to(list, scheme.immediate_bits);
  watch(dead);
  GYRE_STORE_REF(box->reference, gyre_ref_to(list, scheme.reference_bits));
  GYRE_STORE_REF(box->immediate, immediate);
  GYRE_STORE_REF(box->dead_immediate, gyre_ref_to(dead, scheme.immediate_bits));
  GYRE_STORE_REF(immediate_root, immediate);
  GYRE_STORE_REF(tagged_root, gyre_ref_to(box, scheme.reference_bits));
  scheme.disguised_immediate = test_disguise((void *)immediate.bits);
}

static void check_tagging(gyre_tagging tagging, uintptr_t reference_bits,
                          uintptr_t immediate_bits) {
  gyre_configure(&(gyre_options){.tagging = tagging});
  scheme = (typeof(scheme)){tagging, reference_bits, immediate_bits, 0};
  build_sparsely(build_tagged);
  collect_and_move();
  bool moves = test_plan() != GYRE_PLAN_CONSERVATIVE;
  CHECK(!moves || !watched_is_alive());

  gyre_ref ref = GYRE_RECORD(tagged_root);
  tagged_box *box = gyre_use(&ref, tagging.address_mask);
  uintptr_t immediate = (uintptr_t)test_reveal(scheme.disguised_immediate);
  gyre_ref old = gyre_ref_to((void *)(immediate & tagging.address_mask), reference_bits);
  ref = GYRE_RECORD(box->reference);
  CHECK_EQUAL(ref.bits & ~tagging.address_mask, reference_bits);
  CHECK_EQUAL(ref.bits != old.bits, moves);
  check_list(gyre_use(&ref, tagging.address_mask), 3);
  CHECK(!gyre_same(ref, GYRE_RECORD(box->immediate)));
  CHECK_EQUAL(GYRE_RECORD(immediate_root).bits, immediate);

  if (test_plan() == GYRE_PLAN_CONCURRENT) {
    // The handler now meets both immediates in the ring.
    CHECK(gyre_same(old, ref));
    make_stale(&box->reference, old);
    old = GYRE_RECORD(box->reference);
    gyre_use(&old, tagging.address_mask);
    CHECK_EQUAL(faults(), 1);
    CHECK_EQUAL(old.bits, ref.bits);
    CHECK_EQUAL(GYRE_RECORD(box->reference).bits, ref.bits);
  }
  CHECK_EQUAL(GYRE_RECORD(box->immediate).bits, immediate);
  CHECK_EQUAL(GYRE_RECORD(immediate_root).bits, immediate);
}

CASE(Tagged, InTheLowBits, ALL_PLANS | VERIFIED) {
  check_tagging((gyre_tagging){1, 1, ~(uintptr_t)7}, 5, 0);
}

CASE(Tagged, NanBoxed, ALL_PLANS | VERIFIED) {
  const uintptr_t top = (uintptr_t)0xffff << 48, reference = (uintptr_t)0xfffc << 48;
  check_tagging((gyre_tagging){top, reference, ~top}, reference, 0);
}
