#include <signal.h>
#include <stdatomic.h>

#include "tests/monitoring/growth.h"

CASE(Statistics, AreZeroUntilGyreStarts, ALL_PLANS) {
  gyre_stats stats = test_stats();
  CHECK(is_filled(&stats, 0, sizeof stats));
  uint64_t before = test_now();
  new_cell(1);
  nap(1000);
  stats = test_stats();
  CHECK(stats.elapsed_ns >= 1000000 && stats.elapsed_ns <= test_now() - before);
}

// More threads at once than there are tallies.
enum { THREADS = 80, ROUNDS = 25 };
static pthread_barrier_t all_there;

static void *collect_often(void *unused) {
  new_cell(0);
  pthread_barrier_wait(&all_there);
  for (int i = 0; i < ROUNDS; i++) gyre_collect_local();
  pthread_barrier_wait(&all_there);
  pthread_barrier_wait(&all_there);
  return unused;
}

CASE(Statistics, CountEveryThreadAliveOrGone, CONCURRENT) {
  pthread_barrier_init(&all_there, nullptr, THREADS + 1);
  for (int wave = 1; wave <= 2; wave++) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
      CHECK(!pthread_create(&threads[i], nullptr, collect_often, nullptr));
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    CHECK_EQUAL(test_stats().local_collections, wave * THREADS * ROUNDS);
    pthread_barrier_wait(&all_there);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], nullptr);
    CHECK_EQUAL(test_stats().local_collections, wave * THREADS * ROUNDS);
  }
}

static atomic_bool finished;

static void churn_a_little(void) { test_churn(256 * KIB); }

static void *come_and_go(void *unused) {
  for (int i = 0; i < 40; i++) elsewhere(churn_a_little);
  finished = true;
  return unused;
}

CASE(Statistics, NeverGoBackWhileThreadsExit, ALL_PLANS) {
  pthread_t thread;
  CHECK(!pthread_create(&thread, nullptr, come_and_go, nullptr));
  for (gyre_stats last = {}, now; !finished; last = now, sched_yield()) {
    now = test_stats();
    CHECK(now.allocated_bytes >= last.allocated_bytes && now.promoted_bytes >= last.promoted_bytes);
    CHECK(now.pauses >= last.pauses && now.max_pause_ns >= last.max_pause_ns);
  }
  pthread_join(thread, nullptr);
  CHECK_THAT(test_stats().allocated_bytes, >=, 40 * (256 * KIB));
}

CASE(Pauses, EachFallsOnceInTheBucketOfItsLength, MOVING_PLANS) {
  uint64_t longest = 0;
  for (int i = 0; i < 200; i++) {
    cell *list = new_list(i % 20 ? 1 : 2000);
    gyre_stats before = test_stats();
    gyre_collect_local();
    gyre_stats after = test_stats();
    gyre_keep_alive(list);
    CHECK_EQUAL(after.pauses, before.pauses + 1);
    uint64_t length = after.total_pause_ns - before.total_pause_ns;
    CHECK(length && length <= after.elapsed_ns - before.elapsed_ns);
    int bucket = 0;
    while (bucket < GYRE_PAUSE_BUCKETS - 1 && length >= (uint64_t)1000 << bucket) bucket++;
    CHECK_EQUAL(after.pause_histogram[bucket], before.pause_histogram[bucket] + 1);
    longest = length > before.max_pause_ns ? length : before.max_pause_ns;
    CHECK_EQUAL(after.max_pause_ns, longest);
  }
}

CASE(Pauses, TheLongestIsNotASumOverThreads, CONCURRENT) {
  gyre_collect_local();
  elsewhere(gyre_collect_local);
  CHECK_EQUAL(test_stats().pauses, 2);
  CHECK_THAT(test_stats().max_pause_ns, <, test_stats().total_pause_ns);
}

CASE(Pauses, IncludeCyclesThatAllocationCauses, ALL_PLANS) {
  grow_until_a_cycle();
  gyre_stats stats = test_stats();
  CHECK(stats.pauses && stats.max_pause_ns && stats.total_pause_ns <= stats.elapsed_ns);
}

CASE(Pauses, HaveQuantiles, CONCURRENT) {
  gyre_stats earlier = {.pauses = 900, .pause_histogram = {[1] = 900}};
  gyre_stats later = {.pauses = 1000,
                      .max_pause_ns = 700000,
                      .pause_histogram = {[1] = 900, [3] = 50, [5] = 49, [10] = 1}};
  CHECK_EQUAL(gyre_pause_quantile(nullptr, &later, 0.5), 2000);
  CHECK_EQUAL(gyre_pause_quantile(&earlier, &later, 0), 8000);
  CHECK_EQUAL(gyre_pause_quantile(&earlier, &later, 0.5), 8000);
  CHECK_EQUAL(gyre_pause_quantile(&earlier, &later, 0.51), 32000);
  CHECK_EQUAL(gyre_pause_quantile(&earlier, &later, 1), 700000);
  CHECK_EQUAL(gyre_pause_quantile(&later, &later, 1), 0);
  later.pauses += later.pause_histogram[GYRE_PAUSE_BUCKETS - 1] = 1;
  later.max_pause_ns = 60000000000;
  CHECK_EQUAL(gyre_pause_quantile(&earlier, &later, 1), 60000000000);
}

FATAL_CASE(Pauses, RefuseAPercentage, CONCURRENT, SIGABRT, "99 is not a fraction from 0 to 1") {
  gyre_stats stats = test_stats();
  gyre_pause_quantile(nullptr, &stats, 99);
}

CASE(Rates, AreBytesASecond, CONCURRENT) {
  gyre_stats earlier = {.elapsed_ns = 500000000, .allocated_bytes = 100, .promoted_bytes = 10};
  gyre_stats later = {.elapsed_ns = 2500000000, .allocated_bytes = 900, .promoted_bytes = 50};
  gyre_rates rates = gyre_rates_between(&earlier, &later);
  CHECK(rates.allocation == 400 && rates.promotion == 20);
  CHECK(gyre_rates_between(nullptr, &earlier).allocation == 200);
  CHECK(gyre_rates_between(&later, &later).allocation == 0);
}

static void churn(void) { test_churn(8 * MIB); }

static void keep_a_list(void) {
  GYRE_STORE(root, new_list(2 * MIB / sizeof(cell)));
  gyre_collect_local();
}

CASE(Rates, TellGarbageFromSurvivors, MOVING_PLANS) {
  elsewhere(churn);
  gyre_stats between = test_stats();
  gyre_rates rates = gyre_rates_between(nullptr, &between);
  CHECK(rates.allocation > 0 && rates.promotion < rates.allocation / 10);
  elsewhere(keep_a_list);
  gyre_stats after = test_stats();
  rates = gyre_rates_between(&between, &after);
  CHECK(rates.promotion > rates.allocation / 2);
}

CASE(Bytes, LiveAndReturnedFollowTheProgram, ALL_PLANS) {
  elsewhere(keep_a_list);
  elsewhere(test_collect);
  gyre_stats full = test_stats();
  CHECK(full.live_bytes >= 2 * MIB && full.live_bytes < 3 * MIB && full.heap_bytes >= 2 * MIB);
  forget(&root);
  elsewhere(test_collect);
  gyre_stats empty = test_stats();
  CHECK_THAT(empty.live_bytes, <, 64 * KIB);
  CHECK_THAT(empty.returned_bytes, >=, full.returned_bytes + MIB);
}

enum { PINS = 8, BLOCK = 32 * KIB };
static uintptr_t pins[PINS];
static size_t bytes_of_their_blocks;

static void pin_sparsely(void) {
  for (int i = 0; i < PINS; i++) {
    pins[i] = test_disguise(gyre_retain(new_cell(i)));
    test_litter(2 * (size_t)BLOCK);
    int first = 0;  // In this one's block. The disguise keeps equal bits equal.
    while (pins[first] / BLOCK != pins[i] / BLOCK) first++;
    if (first == i) bytes_of_their_blocks += BLOCK;
  }
}

static void unpin(void) {
  for (int i = 0; i < PINS; i++) gyre_release(test_reveal(pins[i]));
}

CASE(Bytes, PinnedAndMovedFollowCompaction, ALL_PLANS) {
  bool moves = test_plan() != GYRE_PLAN_CONSERVATIVE;
  build_sparsely(pin_sparsely);
  elsewhere(collect_and_move);
  gyre_stats stats = test_stats();
  CHECK(moves ? stats.pinned_bytes >= bytes_of_their_blocks : !stats.pinned_bytes);
  CHECK_THAT(stats.pinned_bytes, <=, bytes_of_their_blocks + BLOCK);
  CHECK_EQUAL(stats.moved_bytes, stats.objects_moved * sizeof(cell));
  elsewhere(unpin);
  elsewhere(test_collect);
  CHECK(!moves || test_stats().pinned_bytes < stats.pinned_bytes);
}

static void keep_immovable(void) {
  GYRE_STORE(root, new_cell(1));
  gyre_make_immovable(GYRE_LOAD(root));
}

CASE(Bytes, AnImmovableObjectPinsItsBlock, MOVING_PLANS) {
  elsewhere(keep_immovable);
  elsewhere(test_collect);
  CHECK_EQUAL(test_stats().pinned_bytes, BLOCK);
}

static void keep_a_short_list(void) { GYRE_STORE(root, new_list(1000)); }

CASE(Bytes, ArePromotedByAThreadThatHasNeverAllocated, GENERATIONAL) {
  elsewhere(keep_a_short_list);
  gyre_collect_local();
  CHECK_THAT(test_stats().promoted_bytes, >=, 1000 * sizeof(cell));
}
