// What a thread can do while marking is held up in a trace callback. Were the thread to wait for
// the marker, these cases would never end.

#include <stdatomic.h>

#include "tests/promises/collector_thread.h"

typedef struct {
  cell_field behind;
} gate;

static atomic_bool armed, held;

static void trace_gate(void *object, gyre_visitor *visitor) {
  if (atomic_exchange(&armed, false)) {
    for (held = true; held;) nap(100);
  }
  GYRE_VISIT(visitor, ((gate *)object)->behind);
}

static gate *new_gate(cell *behind) {
  static const gyre_traced_type type = {"gate", trace_gate};
  gate *self = gyre_alloc_traced(&type, sizeof(gate));
  GYRE_STORE(self->behind, behind);
  return self;
}

static void hold_marking(void) {
  gyre_thread_attach();
  start_collector(nullptr);
  test_collect();
  armed = true;
  request_collection();
  while (!held) nap(100);
}

static void finish_marking(void) {
  CHECK(collection_is_pending());
  held = false;
  await_collection();
}

// The marker reaches the gate through `passed`, so it has passed that and the static fields.
static GYRE_FIELD(cell_field) passed;
static cell_field global;

static void build_behind_gate(void) {
  cell *boxes = GYRE_NEW_ARRAY(cell, 2);
  GYRE_STORE(boxes[0].next, new_list(3));
  GYRE_STORE(boxes[1].next, new_list(4));
  GYRE_STORE(passed, gyre_alloc_conservative(3 * sizeof(cell_field)));
  GYRE_STORE(GYRE_LOAD(passed)[2], (void *)new_gate(boxes));
}

static void move_in_front_of_gate(void) {
  cell_field *words = GYRE_LOAD(passed);
  cell *boxes = GYRE_LOAD(((gate *)GYRE_LOAD(words[2]))->behind);
  GYRE_STORE(global, GYRE_EXCHANGE(boxes[0].next, nullptr));
  GYRE_STORE(words[0], GYRE_LOAD(boxes[1].next));
  GYRE_STORE(boxes[1].next, nullptr);
  GYRE_STORE(words[1], new_list(5));
  GYRE_STORE(root, new_list(6));
}

CASE(HeldMarking, AStoreWhereMarkingHasPassedIsNotLost, CONCURRENT | VERIFIED) {
  build_sparsely(build_behind_gate);
  hold_marking();
  move_in_front_of_gate();
  test_scrub_stack();
  finish_marking();
  check_list(GYRE_LOAD(global), 3);
  check_list(GYRE_LOAD(GYRE_LOAD(passed)[0]), 4);
  check_list(GYRE_LOAD(GYRE_LOAD(passed)[1]), 5);
  check_list(GYRE_LOAD(root), 6);
}

static void do_nothing(void *object, void *data) { (void)object, (void)data; }

CASE(HeldMarking, AThreadGoesOnWithAllKindsOfWork, CONCURRENT) {
  elsewhere(build_behind_gate);
  hold_marking();
  gyre_stats before = test_stats();
  test_churn(16 * MIB);
  GYRE_STORE(root, new_list(1000));
  gyre_release(gyre_retain(gyre_alloc_bytes(MIB)));
  gyre_add_finalizer(new_cell(0), do_nothing, nullptr);
  watch(GYRE_LOAD(root));
  CHECK(watched_is_alive());  // Which also starts and ends a thread.
  gyre_collect_local();
  CHECK_THAT(test_stats().local_collections, >, before.local_collections + 1);
  CHECK_EQUAL(test_stats().cycles, before.cycles);
  finish_marking();
  check_list(GYRE_LOAD(root), 1000);
}

enum { HUGE = 1 << 20, STRIDE = 1001 };

static void build_huge_array(void) {
  cell_field *array = GYRE_NEW_FIELDS(cell_field, HUGE);
  GYRE_STORE(passed, array);
  for (long i = 0; i < HUGE; i += STRIDE) GYRE_STORE(array[i], new_cell(i));
  GYRE_STORE(array[HUGE / 2], (void *)new_gate(nullptr));
}

CASE(HeldMarking, AThreadRearrangesTheHugeArrayThatIsBeingMarked, CONCURRENT | VERIFIED) {
  elsewhere(build_huge_array);
  hold_marking();
  cell_field *array = GYRE_LOAD(passed);
  for (long i = 0; i < HUGE; i += STRIDE) {
    GYRE_STORE(array[HUGE - 1 - i], GYRE_EXCHANGE(array[i], nullptr));
  }
  finish_marking();
  for (long i = 0; i < HUGE; i += STRIDE) CHECK_EQUAL(GYRE_LOAD(array[HUGE - 1 - i])->value, i);
}

enum { BUFFERS = 256, BUFFER_BYTES = 16 * KIB };

static void build_buffers(void) {
  build_behind_gate();
  cell_field *array = GYRE_NEW_FIELDS(cell_field, BUFFERS);
  for (size_t i = 0; i < BUFFERS; i++) GYRE_STORE(array[i], gyre_alloc_bytes(BUFFER_BYTES));
  GYRE_STORE(((gate *)GYRE_LOAD(GYRE_LOAD(passed)[2]))->behind, (void *)array);
}

static __attribute__((noinline)) void drop_buffers(void) {
  gate *before_them = (gate *)GYRE_LOAD(GYRE_LOAD(passed)[2]);
  GYRE_CLEAR_FIELDS((cell_field *)GYRE_LOAD(before_them->behind), BUFFERS);
}

// The thread is interrupted for the second cycle, so all of its registers are roots.
CASE(HeldMarking, WhatABarrierShadedDoesNotLingerInItsThread, CONCURRENT) {
  elsewhere(build_buffers);
  hold_marking();
  drop_buffers();
  test_scrub_stack();
  finish_marking();
  request_collection();
  await_collection();
  CHECK_THAT(test_stats().live_bytes, <, 8 * BUFFER_BYTES);
}
