// One long-lived process, in rounds. In each, many activities run at once; then comes a spike, and
// silence until its memory is back. What the process holds at that point must stay flat.
//
// GYRE_SOAK_SECONDS is the least time to run for. GYRE_SOAK_SEED picks the operations; their order
// is the scheduler's.

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/process/injection.h"
#include "tests/soak/activities.h"

#define SECOND ((uint64_t)1000000000)
#define SPIKE_BYTES (48 * MIB)

enum { MOST_EXTRA_ROUNDS = 20 };

typedef struct {
  const activity *activity;
  uint64_t random;
  bool profiled;
  atomic_ulong steps;
  atomic_ulong step_start;  // 0 between steps.
} runner;

static runner runners[ACTIVITIES];
static atomic_size_t going_on;     // How many of them, from the first.
static const char *_Atomic phase;  // The first thread's.
static uint64_t round_start, round_start_cpu;

static uint64_t cpu_time(void) { return (uint64_t)clock() * (SECOND / CLOCKS_PER_SEC); }

static bool is_over_one_core(void) {
  return cpu_time() - round_start_cpu > test_now() - round_start;
}

// QEMU never frees a third of a mebibyte for each thread.
static uint64_t longest_rest(const activity *rested) {
  return rested->rest_ms * (SECOND / 1000) + (is_emulated() ? rested->threads * 5 * SECOND : 0);
}

static bool goes_on(const runner *self) { return (size_t)(self - runners) < going_on; }

static void *repeat(void *argument) {
  runner *self = argument;
  timer_t timer = self->profiled ? start_profiling() : nullptr;
  do {
    self->step_start = test_now();
    self->activity->step(&self->random);
    self->step_start = 0;
    self->steps++;
    uint64_t wake = test_now() + random_below(&self->random, longest_rest(self->activity) + 1);
    while (goes_on(self) && (test_now() < wake || is_over_one_core())) usleep(5000);
  } while (goes_on(self));
  if (self->profiled) CHECK(!timer_delete(timer));
  return nullptr;
}

// Some rounds leave activities out, so that there are also times when nobody asks for a cycle.
static void be_busy(uint64_t *random, uint64_t nanoseconds, bool with_all) {
  pthread_t threads[ACTIVITIES];
  size_t count = 0, profiled;
  while (!activities[profiled = random_below(random, ACTIVITIES)].profiled) continue;
  going_on = ACTIVITIES;
  phase = "while its activities ran";
  round_start = test_now();
  round_start_cpu = cpu_time();
  linger_before_moves(with_all || random_below(random, 2));
  for (size_t i = 0; i < ACTIVITIES; i++) {
    if (i && i != profiled && !with_all && !random_below(random, 3)) continue;
    runners[i].activity = &activities[i];
    runners[i].random = test_random(random);
    runners[i].profiled = i == profiled;
    threads[count++] = start_thread(repeat, &runners[i]);
  }
  usleep(nanoseconds / 1000);
  // On a crowded machine, so many threads may never all be in time for a rendezvous.
  going_on = ACTIVITIES_FOR_A_FAULT;
  while (test_plan() == GYRE_PLAN_CONCURRENT && !test_stats().barrier_faults) usleep(10000);
  linger_before_moves(false);
  going_on = 0;
  phase = "joining its activities";
  while (count) join_thread(threads[--count]);
  stop_injecting();
}

static void make_spike(void *) {
  enum { PIECE = 16 * 1024, PIECES = SPIKE_BYTES / PIECE };
  typedef GYRE_FIELD(char) piece;
  piece *pieces = GYRE_NEW_FIELDS(piece, PIECES);
  for (size_t i = 0; i < PIECES; i++) {
    GYRE_STORE(pieces[i], (char *)memset(gyre_alloc_bytes(PIECE), (char)i, PIECE));
  }
  for (size_t i = 0; i < PIECES; i++) CHECK(GYRE_LOAD(pieces[i])[PIECE - 1] == (char)i);
  GYRE_CLEAR_FIELDS(pieces, PIECES);
}

typedef struct {
  size_t heap, resident, mappings;
} footprint;

static footprint spike_and_fall_silent(void) {
  phase = "making a spike";
  test_run_and_forget(make_spike, nullptr);
  phase = "waiting for an idle heap to shrink";
  while (test_stats().heap_bytes > SPIKE_BYTES * 2 / 3) usleep(100000);
  phase = "checking";
  gyre_collect();  // So that every round is measured in the same state.
  return (footprint){test_stats().heap_bytes, test_resident_bytes(),
                     count_lines("/proc/self/maps", "\n")};
}

// malloc's arenas, glibc's cache of stacks and Gyre's 256 tables of retain counts take a while to
// fill, hence the margins. Under QEMU, the resident memory is mostly QEMU's.
static void check_flat(footprint first, footprint now) {
  CHECK(now.heap < first.heap + 16 * MIB && now.mappings < first.mappings + 400);
  CHECK(is_emulated() || now.resident < first.resident + 32 * MIB);
}

static void print_figures(uint64_t start, footprint now) {
  gyre_stats stats = test_stats();
  item_counts items = count_items();
  printf(
      "%5lu s: RSS %zu MiB, heap %zu MiB, %zu mappings; %lu items, %lu finalized, %lu cycles, "
      "%lu moved, %lu faults, %lu batches skipped\n",
      (test_now() - start) / SECOND, now.resident / MIB, now.heap / MIB, now.mappings, items.made,
      items.finalizers_run, stats.cycles, stats.objects_moved, stats.barrier_faults,
      stats.batches_skipped);
  fflush(stdout);
}

// Whether the run has included all that makes its passing mean something.
static bool has_seen_enough(void) {
  gyre_stats stats = test_stats();
  item_counts items = count_items();
  return items.weak_cleared && items.finalizers_run && count_profile_samples() &&
         (stats.objects_moved || test_plan() == GYRE_PLAN_CONSERVATIVE);
}

static void check_that_the_graph_dies(void) {
  drop_graph();
  test_collect();
  gyre_run_finalizers();
  item_counts items = count_items();
  // Stale words may keep a few.
  CHECK_THAT(items.finalizers_added - items.finalizers_run, <, 50);
  CHECK(!test_stats().zombies);
}

static void fail_on_warning(gyre_warning, const char *message) {
  fail_case(__FILE__, __LINE__, "%s", message);
}

// A fork's child inherits this, and its process id tells it apart.
static void report_hang(int) {
  for (size_t i = 0; i < ACTIVITIES; i++) {
    uint64_t start = runners[i].step_start;
    if (!start) continue;
    dprintf(STDERR_FILENO, "%s: in one step for %lu s\n", activities[i].name,
            (test_now() - start) / SECOND);
  }
  gyre_stats stats = test_stats();
  dprintf(STDERR_FILENO, "process %d hung %s: %lu cycles, heap %lu MiB\n", getpid(), phase,
          stats.cycles, stats.heap_bytes / MIB);
  _exit(1);
}

static uint64_t number_from(const char *variable, uint64_t otherwise) {
  const char *text = getenv(variable);
  return text && *text ? strtoull(text, nullptr, 0) : otherwise;
}

// GYRE_LOG may be on, so it may print anything.
FATAL_CASE(Soak, EverythingAtOnce, INHERITED_PLAN, 0, "") {
  uint64_t random = number_from("GYRE_SOAK_SEED", 1), start = test_now();
  const uint64_t length = number_from("GYRE_SOAK_SECONDS", 0) * SECOND;
  const uint64_t busy = length > 80 * SECOND ? 20 * SECOND : length / 4 + SECOND / 2;
  printf("GYRE_SOAK_SEED=%lu\n", random);
  gyre_set_warning_hook(fail_on_warning);
  build_graph(&random);
  build_lists();
  install_handlers();
  CHECK(signal(SIGALRM, report_hang) != SIG_ERR);
  footprint first = {};
  for (int round = 0, extra = 0; round < 2 || !extra || !has_seen_enough(); round++) {
    alarm(SECONDS_UNTIL_HUNG);
    be_busy(&random, busy, !round || extra);
    footprint now = spike_and_fall_silent();
    check_graph();
    check_all_lists();
    print_figures(start, now);
    if (!round) first = now;
    check_flat(first, now);
    extra += test_now() - start >= length;
    CHECK(extra < MOST_EXTRA_ROUNDS);
  }
  alarm(SECONDS_UNTIL_HUNG);
  check_that_the_graph_dies();
  for (size_t i = 0; i < ACTIVITIES; i++) printf("%lu %s, ", runners[i].steps, activities[i].name);
  printf("%lu profile samples, %ld calls refused\n", count_profile_samples(), injected_failures());
  fflush(stdout);
}
