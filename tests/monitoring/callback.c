#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/monitoring/growth.h"

typedef struct {
  atomic_size_t count;
  gyre_cycle_report reports[2 * GYRE_WAITING_REPORTS];
} journal;

static journal first, second;

static void note(const gyre_cycle_report *report, void *data) {
  journal *to = data;
  CHECK(to->count < COUNT_OF(to->reports));
  to->reports[to->count] = *report;
  to->count++;
}

static void await_reports(const journal *from, size_t count) {
  while (from->count < count) nap(100);
}

CASE(Callback, DescribesEachCycle, ALL_PLANS) {
  gyre_set_cycle_callback(note, &first);
  plant_list(1000);
  collect_and_move();
  uint64_t requested = test_stats().cycles;
  grow_until_a_cycle();
  gyre_set_cycle_callback(nullptr, nullptr);
  CHECK_THAT(first.count, >, requested);
  const gyre_stats *previous = nullptr;
  for (size_t i = 0; i <= requested; i++) {
    const gyre_cycle_report *report = &first.reports[i];
    CHECK(report->before.cycles == i && report->after.cycles == i + 1);
    CHECK_EQUAL(report->cause == GYRE_CAUSE_REQUEST, i < requested);
    CHECK(report->mark_ns && report->after.live_bytes >= 1000 * sizeof(cell));
    CHECK(report->rates.allocation == gyre_rates_between(previous, &report->after).allocation);
    previous = &report->after;
  }
  const gyre_cycle_report *moving = &first.reports[requested - 1];
  bool moved = moving->after.moved_bytes > moving->before.moved_bytes && moving->compact_ns;
  CHECK_EQUAL(moved, test_plan() != GYRE_PLAN_CONSERVATIVE);
}

static void note_slowly(const gyre_cycle_report *report, void *data) {
  nap(2000);
  note(report, data);
}

CASE(Callback, IsDoneWithOnceReplaced, ALL_PLANS) {
  gyre_set_cycle_callback(note_slowly, &first);
  for (int i = 0; i < 5; i++) gyre_collect();
  gyre_set_cycle_callback(note, &second);
  CHECK_EQUAL(first.count, 5);
  gyre_collect();
  gyre_set_cycle_callback(nullptr, nullptr);
  gyre_collect();
  gyre_set_cycle_callback(nullptr, nullptr);
  CHECK(first.count == 5 && second.count == 1 && second.reports[0].after.cycles == 6);
}

static pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *stream;

static void do_the_obvious(const gyre_cycle_report *report, void *data) {
  char name[16];
  CHECK(!pthread_getname_np(pthread_self(), name, sizeof name) && !strcmp(name, "gyre-monitor"));
  fprintf(stream, "cycle %lu of %lu\n", report->after.cycles, test_stats().cycles);
  void *volatile memory = malloc(MIB);
  free(memory);
  pthread_mutex_lock(&programs_lock);
  cell *list = new_list(100);
  if (report->after.cycles == 1) gyre_collect();
  check_list(list, 100);
  note(report, data);
  pthread_mutex_unlock(&programs_lock);
}

CASE(Callback, MayNeedLocksThatTheCollectingThreadHolds, ALL_PLANS | VERIFIED) {
  CHECK((stream = fopen("/dev/null", "w")));
  gyre_set_cycle_callback(do_the_obvious, &first);
  flockfile(stream);
  pthread_mutex_lock(&programs_lock);
  for (int i = 0; i < 3; i++) gyre_collect();
  funlockfile(stream);
  for (int i = 0; i < 3; i++) gyre_collect();
  CHECK_EQUAL(first.count, 0);
  pthread_mutex_unlock(&programs_lock);
  await_reports(&first, 7);
}

static void note_under_lock(const gyre_cycle_report *report, void *data) {
  pthread_mutex_lock(&programs_lock);
  note(report, data);
  pthread_mutex_unlock(&programs_lock);
}

CASE(Callback, MissesCyclesIfItFallsFarBehind, CONSERVATIVE) {
  gyre_set_cycle_callback(note_under_lock, &first);
  pthread_mutex_lock(&programs_lock);
  for (int i = 0; i < GYRE_WAITING_REPORTS + 10; i++) gyre_collect();
  pthread_mutex_unlock(&programs_lock);
  await_reports(&first, GYRE_WAITING_REPORTS);
  gyre_collect();
  gyre_set_cycle_callback(nullptr, nullptr);
  CHECK_EQUAL(first.count, GYRE_WAITING_REPORTS + 1);
  for (int i = 0; i < GYRE_WAITING_REPORTS; i++) CHECK_EQUAL(first.reports[i].after.cycles, i + 1);
  CHECK_EQUAL(first.reports[GYRE_WAITING_REPORTS].after.cycles, GYRE_WAITING_REPORTS + 11);
}

static void note_once(const gyre_cycle_report *report, void *data) {
  gyre_set_cycle_callback(nullptr, nullptr);
  note(report, data);
}

CASE(Callback, MayRemoveItself, ALL_PLANS) {
  gyre_set_cycle_callback(note_once, &first);
  gyre_collect();
  await_reports(&first, 1);
  gyre_collect();
  gyre_set_cycle_callback(nullptr, nullptr);
  CHECK_EQUAL(first.count, 1);
}

static void note_once_let_go(const gyre_cycle_report *report, void *data) {
  while (!second.count) nap(100);
  note(report, data);
}

CASE(Callback, GoesOnInAChildWithoutTheParentsReports, ALL_PLANS) {
  if (is_emulated()) skip_case();  // QEMU cannot start a thread in the child of one with threads.
  if (test_is_under_asan()) skip_case();  // A child may inherit its allocator locked.
  gyre_set_cycle_callback(note_once_let_go, &first);
  gyre_collect();
  gyre_collect();
  pid_t child = fork();
  second.count = 1;
  if (!child) gyre_collect();
  gyre_set_cycle_callback(nullptr, nullptr);
  CHECK_EQUAL(first.count, child ? 2 : 1);
  CHECK_EQUAL(first.reports[0].after.cycles, child ? 1 : 3);
  if (!child) _exit(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child && !status);
}
