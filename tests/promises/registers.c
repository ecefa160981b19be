// Each register, and each word of the red zone, in turn holds the only pointer to an object.

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "arch/test_support.h"
#include "tests/promises/collector_thread.h"

static cell_field holders[GYRE_TEST_MAX_VALUES];
static cell **values;  // From malloc, where Gyre does not look.
static void *page;
static bool requested;

static void build_values(void) {
  for (long i = 0; i < GYRE_TEST_MAX_VALUES; i++) {
    values[i] = new_cell(i);
    GYRE_STORE(holders[i], values[i]);
  }
  watch(values[GYRE_TEST_MAX_VALUES - 1]);
}

static void drop_holders(void) { GYRE_CLEAR_FIELDS(holders, GYRE_TEST_MAX_VALUES); }

// The stub faults again and again until a cycle is over. Each handshake is held back until this
// handler returns, and so interrupts the stub itself.
static void stall_stub(int) {
  block_handshakes();
  if (!requested) request_collection();
  requested = true;
  while (collection_is_pending() && !handshake_is_pending()) nap(50);
  if (!collection_is_pending()) mprotect(page, 1, PROT_READ);
}

static void prepare(void) {
  values = calloc(GYRE_TEST_MAX_VALUES, sizeof *values);
  gyre_thread_attach();
  build_sparsely(build_values);
  start_collector(drop_holders);
}

static size_t used;

static void check_values(void) {
  for (size_t i = 0; i < used; i++) CHECK_EQUAL(values[i]->value, i);
  CHECK(used == GYRE_TEST_MAX_VALUES || !watched_is_alive());
}

static void skip_on_signal(int) { skip_case(); }

static void check_stub(gyre_test_stub *stub) {
  prepare();
  page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, stall_stub);
  signal(SIGILL, skip_on_signal);
  used = gyre_test_run(values, page, nullptr, stub);
  if (!used) skip_case();
  check_values();
}

CASE(Registers, General, ALL_PLANS | VERIFIED) { check_stub(gyre_test_fill_general_registers); }
CASE(Registers, RedZone, ALL_PLANS | VERIFIED) { check_stub(gyre_test_fill_red_zone); }

static void check_vector_set(size_t index) {
  for (size_t i = 0; i <= index; i++) {
    if (!gyre_test_vector_sets[i].name) skip_case();
  }
  check_stub(gyre_test_vector_sets[index].fill);
}

CASE(Registers, FirstVectorSet, ALL_PLANS | VERIFIED) { check_vector_set(0); }
CASE(Registers, SecondVectorSet, CONCURRENT | VERIFIED) { check_vector_set(1); }
CASE(Registers, ThirdVectorSet, CONCURRENT | VERIFIED) { check_vector_set(2); }

static void collect_meanwhile(void) {
  request_collection();
  await_collection();
}

CASE(Registers, CalleeSave, ALL_PLANS | VERIFIED) {
  prepare();
  used = gyre_test_run(values, (void *)collect_meanwhile, nullptr, gyre_test_fill_callee_saves);
  CHECK(used);
  check_values();
}
