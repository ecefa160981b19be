// Memory goes back to the kernel when live data shrinks.

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "tests/api/fixtures.h"

typedef struct record {
  GYRE_FIELD(struct record) next;
  long serial, data[4];
} record;
GYRE_LAYOUT(record, next);

enum { CHAINS = 1024 };
static GYRE_FIELD(record) chains[CHAINS];
static size_t total_bytes, live_bytes;
static long live_sum;

static void build_chains(void) {
  size_t length = total_bytes / sizeof(record) / CHAINS;
  for (size_t chain = 0; chain < CHAINS; chain++) {
    record *head = nullptr;
    for (size_t i = 0; i < length; i++) {
      record *added = GYRE_NEW(record);
      added->serial = (long)(chain * length + i);
      GYRE_STORE(added->next, head);
      head = added;
    }
    GYRE_STORE(chains[chain], head);
  }
}

static void kill_nine_in_ten(void) {
  uint64_t seed = 1;
  for (size_t chain = 0; chain < CHAINS; chain++) {
    record *survivors = nullptr;
    for (record *at = GYRE_LOAD(chains[chain]), *next; at; at = next) {
      next = GYRE_LOAD(at->next);
      if (test_random(&seed) % 10) continue;
      GYRE_STORE(at->next, survivors);
      survivors = at;
      live_bytes += sizeof(record);
      live_sum += at->serial;
    }
    GYRE_STORE(chains[chain], survivors);
  }
}

static void build_thin_and_compact(size_t bytes) {
  total_bytes = bytes;
  elsewhere(build_chains);
  CHECK_THAT(test_stats().heap_bytes, >=, bytes - bytes / 16);
  uint64_t moved = test_stats().objects_moved;
  elsewhere(kill_nine_in_ten);
  collect_and_move_since(moved);
}

static void check_survivors(void) {
  long sum = 0;
  for (size_t chain = 0; chain < CHAINS; chain++) {
    for (record *at = GYRE_LOAD(chains[chain]); at; at = GYRE_LOAD(at->next)) sum += at->serial;
  }
  CHECK_EQUAL(sum, live_sum);
}

CASE(Memory, ResidentSetFollowsAGibibyteDown, CONCURRENT) {
  if (is_emulated()) skip_case();
  build_thin_and_compact(1024 * MIB);
  CHECK_THAT(test_resident_bytes(), <=, live_bytes * 3 / 2);
  check_survivors();
}

CASE(Memory, HeapFollowsLiveDataDown, MOVING_PLANS) {
  build_thin_and_compact(24 * MIB);
  CHECK_THAT(test_stats().heap_bytes, <=, live_bytes * 3 / 2);
  check_survivors();
}

static GYRE_FIELD(void) buffers[512];

static void fill_buffers(void) {
  for (size_t i = 0; i < COUNT_OF(buffers); i++) {
    size_t bytes = i % 2 ? 8 * KIB : 120 * KIB;
    GYRE_STORE(buffers[i], __builtin_memset(gyre_alloc_bytes(bytes), 1, bytes));
  }
}

// The case ends by its alarm if the memory never goes back.
CASE(Memory, GoesBackWhileTheProgramIsIdle, ALL_PLANS) {
  elsewhere(fill_buffers);
  size_t resident = test_resident_bytes();
  CHECK_THAT(test_stats().heap_bytes, >=, 32 * MIB);
  GYRE_CLEAR_FIELDS(buffers, COUNT_OF(buffers));
  test_scrub_stack();
  while (test_stats().heap_bytes > 4 * MIB) nap(200000);
  while (!is_emulated() && test_resident_bytes() > resident - 24 * MIB) nap(200000);
  CHECK_THAT(test_stats().returned_bytes, >=, 24 * MIB);
}

static sem_t idle_cycle_is_marking, dropped, found_dead;
static atomic_bool holds_next_cycle;

static void hold_cycle(void *, gyre_visitor *) {
  if (!atomic_exchange(&holds_next_cycle, false)) return;
  sem_post(&idle_cycle_is_marking);
  while (sem_wait(&dropped)) continue;
}

static void tell_of_death(void *, void *) { sem_post(&found_dead); }

static void fill_buffers_beside_a_gate(void) {
  static const gyre_traced_type gate = {"gate", hold_cycle};
  gyre_retain(gyre_alloc_traced(&gate, 16));
  fill_buffers();
  for (size_t i = 0; i < COUNT_OF(buffers); i++) {
    gyre_add_finalizer(GYRE_LOAD(buffers[i]), tell_of_death, nullptr);
  }
  gyre_collect();
}

// It waits without polling, since any use of a core would bring another cycle.
CASE(Memory, ThatIsDroppedDuringAnIdleCycleIsFoundDead, CONCURRENT) {
  sem_init(&idle_cycle_is_marking, 0, 0);
  sem_init(&dropped, 0, 0);
  sem_init(&found_dead, 0, 0);
  elsewhere(fill_buffers_beside_a_gate);
  holds_next_cycle = true;
  while (sem_wait(&idle_cycle_is_marking)) continue;
  GYRE_CLEAR_FIELDS(buffers, COUNT_OF(buffers));
  sem_post(&dropped);
  while (sem_wait(&found_dead)) continue;
}

// Few objects survive the nursery, and those die at random, so blocks are left with small holes.
CASE(Memory, ScatteredSurvivorsDoNotMakeTheHeapGrowForEver, CONCURRENT) {
  if (is_emulated()) skip_case();
  enum { KEPT = 200000 };
  cell_field *kept = GYRE_NEW_FIELDS(cell_field, KEPT);
  uint64_t seed = 1, peak = 0;
  for (long i = 0; i < 60 * KEPT; i++) {
    GYRE_STORE(kept[test_random(&seed) % KEPT], new_cell(i));
    gyre_keep_alive(gyre_alloc_bytes(200));
    if (i % 4096 == 0 && test_stats().heap_bytes > peak) peak = test_stats().heap_bytes;
  }
  CHECK_THAT(test_stats().promoted_bytes, >, 150 * MIB);
  CHECK_THAT(peak, <, 128 * MIB);
}

// One retained object in each mebibyte makes every chunk look worth compacting, for ever.
static void leave_scattered_survivors(void) {
  enum { BYTES = 4 * KIB, EVERY = MIB / BYTES, COUNT = 64 * EVERY };
  static GYRE_FIELD(void) pieces[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    GYRE_STORE(pieces[i], gyre_alloc_bytes(BYTES));
    if (i % EVERY == 0) gyre_retain(GYRE_LOAD(pieces[i]));
  }
  GYRE_CLEAR_FIELDS(pieces, COUNT);
}

CASE(Memory, WhatIsBackDoesNotCountAsHeldWhileTheCompactorWorksAroundIt, MOVING_PLANS) {
  elsewhere(leave_scattered_survivors);
  test_collect();
  gyre_stats before = test_stats();
  CHECK_THAT(before.heap_bytes, <, 8 * MIB);
  test_collect();
  CHECK_THAT(test_stats().returned_bytes - before.returned_bytes, <=, before.heap_bytes);
}

// In time the kernel fills in any range that may have huge pages. MADV_COLLAPSE does that at once.
CASE(Memory, StaysBackWhenTheKernelAssemblesHugePages, ALL_PLANS) {
  enum { COLLAPSE = 25, HUGE_PAGE = 2 << 20 };
  if (is_emulated()) skip_case();
  elsewhere(fill_buffers);
  for (size_t i = 0; i < COUNT_OF(buffers); i++) {
    if (i % 16) GYRE_STORE(buffers[i], nullptr);  // Those that stay are too large to move.
  }
  test_scrub_stack();
  gyre_collect();
  CHECK_THAT(test_stats().returned_bytes, >=, 16 * MIB);
  size_t resident = test_resident_bytes();
  for (size_t i = 0; i < COUNT_OF(buffers); i += 16) {
    madvise((void *)((uintptr_t)GYRE_LOAD(buffers[i]) & -HUGE_PAGE), HUGE_PAGE, COLLAPSE);
  }
  CHECK_THAT(test_resident_bytes(), <, resident + 2 * MIB);
}
