// Only declared fields of live objects are rewritten, and stray words do no harm.

#include <errno.h>
#include <signal.h>

#include "tests/api/fixtures.h"

static volatile uintptr_t static_integer;

static void build_look_alikes(void) {
  cell *target = new_cell(1), *holder = new_cell((long)target);
  GYRE_STORE(holder->next, target);
  GYRE_STORE(root, holder);
}

CASE(LookAlike, InAnObjectIsLeftAlone, MOVING_PLANS | VERIFIED) {
  build_sparsely(build_look_alikes);
  gyre_ref old_holder = move_target(&root);
  cell *holder = GYRE_LOAD(root);
  CHECK(holder->value != (long)GYRE_LOAD(holder->next));
  CHECK_EQUAL(holder->value, old_holder.bits - sizeof(cell));
}

CASE(LookAlike, IsLeftAloneByTheFaultHandler, CONCURRENT) {
  plant_list(3);
  gyre_ref old = move_target(&root);
  uintptr_t disguised = test_disguise((void *)old.bits), in_register = old.bits;
  volatile uintptr_t on_stack = static_integer = old.bits;
  cell *holder = new_cell((long)old.bits);
  GYRE_STORE_REF(holder->next, old);
  __asm__ __volatile__("" : "+r"(in_register));
  cell *list = GYRE_LOAD(holder->next);
  __asm__ __volatile__("" : "+r"(in_register) : : "memory");
  CHECK(test_stats().barrier_faults == 1 && (uintptr_t)list != old.bits);
  CHECK_EQUAL(test_disguise((void *)in_register), disguised);
  CHECK_EQUAL(test_disguise((void *)on_stack), disguised);
  CHECK_EQUAL(test_disguise((void *)static_integer), disguised);
  CHECK_EQUAL(test_disguise((void *)holder->value), disguised);
}

enum { SLOTS = 512 };
static cell_field targets[SLOTS], holders[SLOTS];
static GYRE_FIELD(uintptr_t) copies[SLOTS];

static uint64_t enough_cycles(void) { return test_stats().cycles + (is_emulated() ? 10 : 40); }

static void build_targets(void) {
  for (long i = 0; i < SLOTS; i++) GYRE_STORE(targets[i], new_cell(i));
}

// Holders die all the time, and their memory is reused for data with the same bits.
static void replace_holders(void) {
  for (long i = 0; i < SLOTS; i++) {
    uintptr_t *copy = GYRE_LOAD(copies[i]);
    cell *holder = GYRE_LOAD(holders[i]);
    CHECK(!copy || test_disguise((void *)copy[0]) == copy[1]);
    CHECK(!holder || GYRE_LOAD(holder->next) == GYRE_LOAD(targets[i]));
    CHECK_EQUAL(GYRE_LOAD(targets[i])->value, i);
    holder = new_cell(i);
    GYRE_STORE(holders[i], holder);
    GYRE_STORE_REF(holder->next, GYRE_RECORD(targets[i]));
    copy = gyre_alloc_bytes(2 * sizeof *copy);
    copy[0] = GYRE_RECORD(targets[i]).bits;
    copy[1] = test_disguise((void *)copy[0]);
    GYRE_STORE(copies[i], copy);
  }
}

CASE(NotedField, WhoseObjectMovedOrDiedIsNotWritten, CONCURRENT | VERIFIED | STRESSED) {
  elsewhere(build_targets);
  test_start_collecting();
  for (uint64_t enough = enough_cycles();
       test_stats().cycles < enough || !test_stats().objects_moved;) {
    elsewhere(replace_holders);
  }
  test_stop_collecting();
}

static uintptr_t graves[SLOTS];

// The survivors keep the blocks of the dead in use, while their targets' blocks empty at once.
static void dig_graves(void) {
  for (long i = 0; i < SLOTS; i += 16) {
    cell *dead = gyre_retain(new_cell(0));
    GYRE_STORE(targets[i], new_cell(i));
    GYRE_STORE(dead->next, gyre_alloc_bytes(i % 128 ? 300 : 40 * KIB));
    graves[i] = test_disguise(dead);
    gyre_release(dead);
  }
}

CASE(StackWord, ThatHitsADeadObjectDoesNoHarm, ALL_PLANS | VERIFIED) {
  void *volatile words[SLOTS] = {};
  gyre_thread_attach();
  test_start_collecting();
  for (uint64_t round = 0, enough = enough_cycles(); round < 16 || test_stats().cycles < enough;
       round++) {
    if (round % 4 == 0) elsewhere(dig_graves);
    for (long i = 0; i < SLOTS; i += 16) words[i] = round % 2 ? test_reveal(graves[i]) : nullptr;
    nap(200);
  }
  test_stop_collecting();
  (void)words;
  for (long i = 0; i < SLOTS; i += 16) CHECK_EQUAL(GYRE_LOAD(targets[i])->value, i);
}

static void load_in_handler(int) {
  errno = EDOM;
  check_list(GYRE_LOAD(root), 3);
  CHECK_EQUAL(*(volatile int *)&errno, EDOM);
}

CASE(Fault, IsServedInsideTheProgramsHandler, CONCURRENT) {
  plant_list(3);
  make_stale(&root, move_target(&root));
  struct sigaction action = {.sa_handler = load_in_handler};
  sigfillset(&action.sa_mask);
  CHECK(!sigaction(SIGUSR1, &action, nullptr));
  raise(SIGUSR1);
  CHECK_EQUAL(test_stats().barrier_faults, 1);
}

// This thread is nearly always in the fault handler when a handshake comes.
CASE(Fault, AndHandshakeTogetherKeepErrnoAndTheObject, CONCURRENT | VERIFIED) {
  plant_list(3);
  volatile uintptr_t old = move_target(&root).bits;
  GYRE_STORE(root, nullptr);
  test_start_collecting();
  uint64_t uses = 0;
  for (uint64_t enough = enough_cycles(); uses < 1000 || test_stats().cycles < enough; uses++) {
    *(volatile int *)&errno = EDOM;
    check_list(gyre_use(&(gyre_ref){old}, UINTPTR_MAX), 3);
    CHECK_EQUAL(*(volatile int *)&errno, EDOM);
  }
  test_stop_collecting();
  CHECK_THAT(test_stats().barrier_faults, >=, uses);
}
