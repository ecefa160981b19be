#include "tests/api/fixtures.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

cell_field root;

bool is_emulated(void) {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  return emulator && *emulator;
}

void nap(long microseconds) {
  long end = (long)test_now() / 1000 + microseconds;
  struct timespec until = {end / 1000000, end % 1000000 * 1000};
  while (syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr)) {
  }
}

bool is_filled(const void *memory, int byte, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) {
    if (((const unsigned char *)memory)[i] != byte) return false;
  }
  return true;
}

cell *new_cell(long value) {
  cell *self = GYRE_NEW(cell);
  self->value = value;
  return self;
}

cell *new_list(long length) {
  cell *list = nullptr;
  for (long value = 1; value <= length; value++) {
    cell *head = new_cell(value);
    GYRE_STORE(head->next, list);
    list = head;
  }
  return list;
}

void check_list(cell *list, long length) {
  for (; list; list = GYRE_LOAD(list->next)) CHECK_EQUAL(list->value, length--);
  CHECK_EQUAL(length, 0);
}

static void call_plainly(void *call) { ((void (*)(void))call)(); }

void elsewhere(void (*call)(void)) { test_run_and_forget(call_plainly, (void *)call); }

void scatter(void) {
  static cell_field survivors;
  for (int i = 0; i < 48; i++) {
    test_litter(4 * KIB);
    cell *survivor = new_cell(0);
    GYRE_STORE(survivor->next, GYRE_LOAD(survivors));
    GYRE_STORE(survivors, survivor);
  }
}

static void call_amid_litter(void *build) {
  scatter();
  call_plainly(build);
  scatter();
}

void build_sparsely(void (*build)(void)) { test_run_and_forget(call_amid_litter, (void *)build); }

static long planted_length;

static void build_list(void) { GYRE_STORE(root, new_list(planted_length)); }

void plant_list(long length) {
  planted_length = length;
  build_sparsely(build_list);
}

void collect_and_move(void) { collect_and_move_since(test_stats().objects_moved); }

void collect_and_move_since(uint64_t before) {
  test_collect();
  if (test_plan() == GYRE_PLAN_CONSERVATIVE) {
    CHECK_EQUAL(test_stats().objects_moved, 0);
    return;
  }
  // On a busy machine, a thread can be late for every rendezvous of a cycle.
  while (test_stats().objects_moved == before && test_stats().batches_skipped) test_collect();
  CHECK_THAT(test_stats().objects_moved, >, before);
}

static uintptr_t peeked;

static void read_disguised(void *field) { peeked = test_disguise(*(void *const volatile *)field); }

uintptr_t peek(const void *field) {
  test_run_and_forget(read_disguised, (void *)field);
  return peeked;
}

static void store_null(void *field) { GYRE_STORE(*(cell_field *)field, nullptr); }

void forget(cell_field *field) { test_run_and_forget(store_null, field); }

gyre_ref move_target(const void *field) {
  uintptr_t before = peek(field);
  collect_and_move();
  CHECK(peek(field) != before);
  return gyre_ref_from_bits((uintptr_t)test_reveal(before));
}

void make_stale(void *field, gyre_ref old) { *(volatile gyre_word *)field = old.bits; }

typedef struct {
  GYRE_WEAK_FIELD(void) object;
} watcher;
GYRE_LAYOUT(watcher, object);

static GYRE_FIELD(watcher) the_watcher;
static bool alive;

void watch(void *object) {
  watcher *self = GYRE_NEW(watcher);
  GYRE_STORE(self->object, object);
  GYRE_STORE(the_watcher, self);
}

static void look_at_watched(void) { alive = GYRE_LOAD(GYRE_LOAD(the_watcher)->object); }

bool watched_is_alive(void) {
  elsewhere(look_at_watched);
  return alive;
}
