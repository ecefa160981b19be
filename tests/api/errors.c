// What Gyre says when something is wrong, and what it leaves to the program.

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/api/fixtures.h"

static size_t reports, reported_bytes;
static jmp_buf escape;

static void count_report(size_t bytes, const char *message) {
  CHECK(strstr(message, "out of memory"));
  reported_bytes = bytes;
  reports++;
}

static void jump_away(size_t bytes, const char *message) {
  count_report(bytes, message);
  longjmp(escape, 1);
}

CASE(OutOfMemory, EveryOverflowIsReported, ALL_PLANS) {
  cell *list = new_list(10);
  CHECK(!gyre_set_out_of_memory_handler(count_report));
  CHECK(!gyre_alloc_bytes(SIZE_MAX) && errno == ENOMEM);
  CHECK(!gyre_alloc_conservative(SIZE_MAX));
  CHECK(!gyre_alloc_aligned(4096, SIZE_MAX - 4096));
  CHECK(!gyre_alloc_aligned((size_t)1 << 63, 1));
  CHECK(!GYRE_NEW_ARRAY(cell, SIZE_MAX / sizeof(cell) + 2));
  CHECK(!GYRE_NEW_FLEX(cell, SIZE_MAX - 8));
  CHECK(!GYRE_NEW_FIELDS(cell_field, SIZE_MAX / 8 + 2));
  CHECK(!GYRE_RESIZE_ARRAY(cell, list, 1, SIZE_MAX / 2));
  CHECK(!gyre_alloc_bytes((size_t)1 << 60));
  CHECK_EQUAL(reports, 9);
  CHECK_THAT(reported_bytes, >=, (size_t)1 << 60);
  test_collect();
  check_list(list, 10);
}

enum { LIMIT = 4 * MIB, PAYLOAD = 2000 };
static long hoarded;

static void hoard(void) {
  for (cell *head; (head = GYRE_NEW_FLEX(cell, PAYLOAD));) {
    head->value = ++hoarded;
    GYRE_STORE(head->next, GYRE_LOAD(root));
    GYRE_STORE(root, head);
  }
}

static void hoard_and_check(void) {
  if (!setjmp(escape)) hoard();
  CHECK_THAT(hoarded * PAYLOAD, >, LIMIT / 2);
  CHECK_THAT(test_stats().heap_bytes, <=, LIMIT + getpagesize());
  test_collect();
  check_list(GYRE_LOAD(root), hoarded);
  GYRE_STORE(root, nullptr);
  hoarded = 0;
}

CASE(OutOfMemory, AHandlerMayReturnOrJumpAndTheHeapIsIntact, ALL_PLANS | VERIFIED) {
  gyre_configure(&(gyre_options){.max_heap = LIMIT});
  gyre_set_out_of_memory_handler(count_report);
  elsewhere(hoard_and_check);
  CHECK(gyre_set_out_of_memory_handler(jump_away) == count_report);
  elsewhere(hoard_and_check);
  test_churn(2 * LIMIT);
  CHECK_EQUAL(reports, 2);
}

FATAL_CASE(OutOfMemory, WithNoHandlerNamesTheLimit, ALL_PLANS, SIGABRT,
           "out of memory: .*at its limit .GYRE_MAX_HEAP is 1572864") {
  setenv("GYRE_MAX_HEAP", "1.5M", 1);
  hoard();
}

FATAL_CASE(Fatal, QuotesAStoreAsItWasWritten, CONCURRENT, SIGABRT,
           "store to GYRE_LOAD.root.->next at tests/api/errors.c:") {
  GYRE_STORE(root, gyre_alloc_bytes(sizeof(cell)));
  GYRE_STORE(GYRE_LOAD(root)->next, new_cell(1));
}

static __attribute__((noinline)) void ask_for_too_much(void) {
  gyre_keep_alive(gyre_alloc_bytes(SIZE_MAX));
}

FATAL_CASE(Fatal, HasABacktraceWithNames, CONCURRENT, SIGABRT,
           "overflows.*#[0-9]+ ask_for_too_much .*#[0-9]+ Fatal_HasABacktraceWithNames ") {
  ask_for_too_much();
  CHECK(false);
}

#define MALFORMED(name, variable, value)                                                         \
  FATAL_CASE(MalformedSetting, name, CONCURRENT, SIGABRT, "fatal: " variable "=" value " is ") { \
    setenv(variable, value, 1);                                                                  \
    new_cell(0);                                                                                 \
  }

MALFORMED(Plan, "GYRE_PLAN", "fastest")
MALFORMED(Unit, "GYRE_MAX_HEAP", "12Q")
MALFORMED(NegativeSize, "GYRE_MAX_HEAP", "-1G")
MALFORMED(HugeSize, "GYRE_MAX_HEAP", "99999999999T")
MALFORMED(TinySize, "GYRE_MAX_HEAP", "512")
MALFORMED(Stress, "GYRE_STRESS", "yes")
MALFORMED(Verify, "GYRE_VERIFY", "2")

FATAL_CASE(MalformedSetting, Tagging, CONCURRENT, SIGABRT, "tagging.address_mask must") {
  gyre_configure(&(gyre_options){.tagging = {1, 0, 0xffff}});
}

FATAL_CASE(Settings, CannotChangeOnceStarted, CONCURRENT, SIGABRT, "after Gyre had started") {
  new_cell(0);
  gyre_configure(&(gyre_options){.stress = true});
}

CASE(Settings, CodeComesBeforeTheEnvironment, CONCURRENT | VERIFIED) {
  setenv("GYRE_MAX_HEAP", " 64 MiB\r", 1);
  gyre_configure(&(gyre_options){.plan = GYRE_PLAN_GENERATIONAL});
  gyre_options options;
  gyre_get_options(&options);
  CHECK(options.plan == GYRE_PLAN_GENERATIONAL && options.verify && !options.stress);
  CHECK_EQUAL(options.max_heap, 64 * MIB);
}

typedef struct {
  cell_field named, forgotten_beside, forgotten_apart;
} incomplete;
GYRE_LAYOUT(incomplete, named);

FATAL_CASE(ForgottenField, IsNamedAtTheFirstStore, MOVING_PLANS, SIGABRT,
           "forgotten_apart at .*errors.c:[0-9]+: offset 16 .*name it in GYRE_LAYOUT") {
  GYRE_STORE(GYRE_NEW(incomplete)->forgotten_apart, new_cell(0));
}

FATAL_CASE(ForgottenField, BesideADeclaredOneIsNamedWhenVerifying, MOVING_PLANS | VERIFIED, SIGABRT,
           "forgotten_beside at .*errors.c:[0-9]+: offset 8 .*name it in GYRE_LAYOUT") {
  GYRE_STORE(GYRE_NEW(incomplete)->forgotten_beside, new_cell(0));
}

FATAL_CASE(Layout, AFieldOutsideItIsNamed, CONCURRENT, SIGABRT, "the layout of short_one ") {
  static const gyre_field_run runs[] = {{16, 1, GYRE_KIND_STRONG}, {0}};
  gyre_alloc(&(gyre_layout){"short_one", 16, 8, runs, 0});
}

static uintptr_t doomed;

// The immovable neighbour keeps the page from being moved or returned.
static void build_doomed(void) {
  GYRE_STORE(root, gyre_make_immovable(new_cell(1)));
  cell *object = gyre_retain(new_cell(2));
  doomed = test_disguise(object);
  gyre_release(object);
}

CASE(Verify, PoisonsFreedMemory, ALL_PLANS | VERIFIED) {
  elsewhere(build_doomed);
  test_collect();
  CHECK(is_filled(test_reveal(doomed), 0xdb, sizeof(cell)));
}

static void store_without_barrier(void) {
  GYRE_STORE(root, gyre_make_immovable(new_cell(1)));
  make_stale(&GYRE_LOAD(root)->next, gyre_ref_to(new_cell(2), 0));
}

FATAL_CASE(Verify, NamesAnOmittedBarrier, CONCURRENT | VERIFIED, SIGABRT,
           "GYRE_VERIFY: .*offset 0 of the object at .*barrier omitted") {
  elsewhere(store_without_barrier);
  test_collect();
}

static void on_abort(int signal) { (void)signal; }

FATAL_CASE(Verify, AbortsFromItsPauseThroughTheProgramsHandler, CONCURRENT | VERIFIED, SIGABRT,
           "GYRE_VERIFY") {
  signal(SIGABRT, on_abort);
  elsewhere(store_without_barrier);
  test_collect();
}

static sigjmp_buf recovery;
static void *volatile fault_address;

static void recover(int, siginfo_t *info, [[maybe_unused]] void *context) {
  fault_address = info->si_addr;
  siglongjmp(recovery, 1);
}

static void handle_faults(void) {
  struct sigaction action = {.sa_sigaction = recover, .sa_flags = SA_SIGINFO};
  CHECK(!sigaction(SIGSEGV, &action, nullptr));
}

static volatile char *forbidden_page(void) {
  return mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void check_both_kinds_of_fault(void) {
  volatile char *page = forbidden_page();
  if (!sigsetjmp(recovery, 1)) page[5] = 1;
  CHECK(fault_address == page + 5);
  if (test_plan() != GYRE_PLAN_CONCURRENT) return;
  make_stale(&root, move_target(&root));
  check_list(GYRE_LOAD(root), 3);
  CHECK_EQUAL(test_stats().barrier_faults, 1);
}

CASE(ForeignFault, ReachesAnEarlierHandler, ALL_PLANS) {
  handle_faults();
  plant_list(3);
  check_both_kinds_of_fault();
}

CASE(ForeignFault, ReachesALaterHandler, ALL_PLANS) {
  plant_list(3);
  handle_faults();
  check_both_kinds_of_fault();
}

FATAL_CASE(ForeignFault, KillsTheProcess, ALL_PLANS, SIGSEGV, "") {
  plant_list(3);
  collect_and_move();
  *forbidden_page() = 1;
}

FATAL_CASE(ForeignFault, InTheUseStepKillsTheProcess, CONCURRENT, SIGSEGV, "") {
  plant_list(3);
  gyre_use(&(gyre_ref){(uintptr_t)forbidden_page()}, UINTPTR_MAX);
}
