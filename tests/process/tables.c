// Calls that need room in one of Gyre's own tables, while the kernel gives none.

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "tests/process/injection.h"
#include "tests/process/workload.h"

enum { MOST_CALLS = 4096, STACK_BYTES = 4096 };

static int reports;
static const char *expected;

static void count_report(size_t bytes, const char *message) {
  CHECK(bytes && strstr(message, "out of memory") && strstr(message, expected));
  reports++;
}

static void refuse_memory(void) {
  inject_failure(SYS_mmap, 1, true);
  inject_failure(SYS_mremap, 1, true);
}

// `call` returns whether it thinks that it worked. The one that was refused must work afterwards.
static size_t repeat_until_refused(const char *purpose, bool (*call)(size_t number)) {
  collect_until_moved();
  expected = purpose;
  gyre_set_out_of_memory_handler(count_report);
  refuse_memory();
  size_t done = 0;
  for (errno = 0; call(done) && !errno; done++) CHECK(!reports && done < MOST_CALLS);
  CHECK(reports == 1 && errno == ENOMEM);
  check_all_lists();
  stop_injecting();
  errno = 0;
  CHECK(call(done) && !errno && reports == 1);
  collect_until_moved();
  return done + 1;
}

typedef GYRE_FIELD(node) node_field;
static node_field lists[MOST_CALLS + 1];

static void fill_lists(void) {
  for (size_t i = 0; i <= MOST_CALLS; i++) GYRE_STORE(lists[i], new_list());
}

static uintptr_t retained[MOST_CALLS + 1];

static bool retain(size_t number) {
  node *list = gyre_retain(GYRE_LOAD(lists[number]));
  retained[number] = test_disguise(list);
  if (list) GYRE_STORE(lists[number], nullptr);
  return list;
}

CASE(FullTables, Retain, MOVING_PLANS) {
  fill_lists();
  for (size_t left = repeat_until_refused("retained", retain); left--;) {
    check_list(test_reveal(retained[left]));
    gyre_release(test_reveal(retained[left]));
  }
}

static bool hash(size_t number) { return gyre_identity_hash(GYRE_LOAD(lists[number])); }

CASE(FullTables, Hash, MOVING_PLANS) {
  GYRE_STORE(lists[0], new_list());
  repeat_until_refused("hashes", hash);
}

static atomic_size_t finalized;

static void count_finalized(void *list, void *) {
  check_list(list);
  finalized++;
}

static bool add_finalizer(size_t number) {
  gyre_add_finalizer(GYRE_LOAD(lists[number]), count_finalized, nullptr);
  return true;
}

static void add_finalizers(void *count) {
  fill_lists();
  *(size_t *)count = repeat_until_refused("finalizer", add_finalizer);
  GYRE_CLEAR_FIELDS(lists, MOST_CALLS + 1);
}

CASE(FullTables, Finalizer, MOVING_PLANS) {
  size_t count;
  test_run_and_forget(add_finalizers, &count);
  test_collect();
  gyre_run_finalizers();
  CHECK_EQUAL(finalized, count);
}

static void drop_finalizable(void *) {
  for (int i = 0; i < 1000; i++) gyre_add_finalizer(new_list(), count_finalized, nullptr);
}

// The collector has two lists to move them to, and finds no room first in one, then in the other.
CASE(FullTables, FinalizersWaitForALaterCycle, MOVING_PLANS) {
  collect_until_moved();
  test_run_and_forget(drop_finalizable, nullptr);
  for (long nth = 1; !finalized; nth++) {
    inject_failure(SYS_mmap, nth, true);
    test_collect();
    stop_injecting();
    gyre_run_finalizers();
    CHECK(nth > 2 || !finalized);
    test_churn(MIB);
  }
  CHECK_EQUAL(finalized, 1000);
}

static node_field *roots;

static bool add_roots(size_t number) {
  GYRE_ADD_ROOTS(&roots[number], 1);
  if (!errno) GYRE_STORE(roots[number], new_list());
  return true;
}

CASE(FullTables, Roots, MOVING_PLANS) {
  roots = calloc(MOST_CALLS + 1, sizeof *roots);
  for (size_t left = repeat_until_refused("roots", add_roots); left--;) {
    check_list(GYRE_LOAD(roots[left]));
  }
}

static char stack[STACK_BYTES];

static bool add_fibre([[maybe_unused]] size_t number) {
  return gyre_add_fibre(stack, sizeof stack);
}

CASE(FullTables, Fibre, MOVING_PLANS) { repeat_until_refused("fibre", add_fibre); }

static bool add_code(size_t number) {
  gyre_add_code(&stack[number], &stack[number + 1]);
  return true;
}

CASE(FullTables, Code, MOVING_PLANS) {
  for (size_t left = repeat_until_refused("code", add_code); left--;)
    gyre_remove_code(&stack[left]);
}
