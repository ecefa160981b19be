// Drives each port's mutator, which is written in assembly from the specification alone.

#include "arch/test_mutator.h"
#include "tests/barriers/moving.h"

#define SAME_OFFSET(T, member, offset) static_assert(offsetof(T, member) == (offset), #member)
SAME_OFFSET(gyre_fast_paths, ring_cursor_offset, PATH_RING_CURSOR_OFFSET);
SAME_OFFSET(gyre_fast_paths, ring_wrap_mask, PATH_RING_WRAP_MASK);
SAME_OFFSET(gyre_fast_paths, bump_offset, PATH_BUMP_OFFSET);
SAME_OFFSET(gyre_fast_paths, limit_offset, PATH_LIMIT_OFFSET);
SAME_OFFSET(gyre_fast_paths, window_base_offset, PATH_WINDOW_BASE_OFFSET);
SAME_OFFSET(gyre_fast_paths, window_size_offset, PATH_WINDOW_SIZE_OFFSET);
SAME_OFFSET(gyre_fast_paths, side_bias_offset, PATH_SIDE_BIAS_OFFSET);
SAME_OFFSET(gyre_fast_paths, holds_offset, PATH_HOLDS_OFFSET);
SAME_OFFSET(gyre_fast_paths, attention_offset, PATH_ATTENTION_OFFSET);
SAME_OFFSET(gyre_fast_paths, logs_weak_reads_offset, PATH_LOGS_WEAK_READS_OFFSET);
SAME_OFFSET(gyre_fast_paths, granule_shift, PATH_GRANULE_SHIFT);
SAME_OFFSET(gyre_fast_paths, field_quiet_mask, PATH_FIELD_QUIET_MASK);
SAME_OFFSET(gyre_fast_paths, bulk_quiet_mask, PATH_BULK_QUIET_MASK);
SAME_OFFSET(gyre_fast_paths, alloc_slow, PATH_ALLOC_SLOW);
SAME_OFFSET(gyre_fast_paths, store_slow, PATH_STORE_SLOW);
SAME_OFFSET(gyre_fast_paths, read_weak_slow, PATH_READ_WEAK_SLOW);
SAME_OFFSET(gyre_fast_paths, log_slice, PATH_LOG_SLICE);
SAME_OFFSET(gyre_fast_paths, attend, PATH_ATTEND);
SAME_OFFSET(gyre_test_binding, side, BINDING_SIDE);
static_assert(KIND_STRONG == GYRE_KIND_STRONG && MOMENT_BEFORE == GYRE_BEFORE &&
                  MOMENT_AFTER == GYRE_AFTER,
              "the mutator's constants");

enum { LENGTH = 4, PUSHES = 20000, LISTS = 64 };

// As a runtime would make it, with no macro.
static const gyre_layout cell = {
    .name = "cell",
    .size = 48,
    .alignment = 8,
    .runs = (const gyre_field_run[]){{CELL_NEXT, 1, GYRE_KIND_STRONG}, {0, 0, GYRE_KIND_DATA}}};

static gyre_test_binding bind(void) {
  gyre_thread_attach();
  gyre_test_binding binding = {.paths = gyre_get_specification(GYRE_PLAN_DEFAULT)->fast_paths,
                               .context = gyre_get_context(),
                               .layout = &cell};
  binding.granules = gyre_get_side_bytes(&cell, binding.side);
  CHECK(binding.granules == 3);
  return binding;
}

static void make_list(item_field *list, long number) {
  gyre_test_binding binding = bind();
  for (int i = 0; i < LENGTH; i++) gyre_test_push(&binding, list, number);
}

static void read_moved_lists(void *) {
  gyre_test_binding binding = bind();
  item_field *lists = scatter_and_move(make_list);
  uint64_t faults = test_stats().barrier_faults;
  for (long i = 0; i < SCATTERED; i++) CHECK(gyre_test_sum(&binding, &lists[i]) == LENGTH * i);
  CHECK((test_stats().barrier_faults > faults) == (test_plan() == GYRE_PLAN_CONCURRENT));
}

static GYRE_WEAK_FIELD(item) watched;

static void watch_new_list(void *binding) {
  item_field *list = GYRE_NEW_FIELDS(item_field, 1);
  gyre_test_push(binding, list, 7);
  GYRE_STORE(watched, GYRE_LOAD(*list));
}

static void rescue_watched_list(void *binding) {
  static GYRE_FIELD(item_field) refuge;
  item_field *fresh = GYRE_NEW_FIELDS(item_field, SLOTS);
  gyre_test_fill(binding, fresh, SLOTS, gyre_test_read_weak(binding, &watched));
  GYRE_STORE(refuge, fresh);
}

static void read_weakly(gyre_test_binding *binding) {
  call_and_scrub(watch_new_list, binding);
  collect_around(rescue_watched_list, binding);
  CHECK(gyre_test_read_weak(binding, &watched) && gyre_test_sum(binding, &watched) == 7);
}

static void *collect_repeatedly(void *unused) {
  for (int i = 0; i < 8; i++) gyre_collect();
  return unused;
}

// Now and then, a new list takes the place of two, so that most cells die among some that live.
static void mutate_during_collections(const gyre_test_binding *binding) {
  item_field *lists = gyre_retain(GYRE_NEW_FIELDS(item_field, LISTS));
  long sums[LISTS] = {};
  uint64_t random = 1, cycles = test_stats().cycles;
  pthread_t collector;
  CHECK(!pthread_create(&collector, nullptr, collect_repeatedly, nullptr));
  for (long i = 0; i < PUSHES || test_stats().cycles < cycles + 8; i++) {
    size_t index = test_random(&random) % LISTS;
    gyre_test_push(binding, &lists[index], i);
    sums[index] += i;
    if (i % 64 || index == LISTS - 1) continue;
    CHECK(gyre_test_sum(binding, &lists[index]) == sums[index]);
    item_field *fresh = GYRE_NEW_FIELDS(item_field, 1);
    gyre_test_push(binding, fresh, i);
    gyre_test_fill(binding, &lists[index], 2, GYRE_RECORD(*fresh).bits);
    sums[index] = sums[index + 1] = i;
  }
  pthread_join(collector, nullptr);
  for (size_t i = 0; i < LISTS; i++) CHECK(gyre_test_sum(binding, &lists[i]) == sums[i]);
}

void scenario_assembly_mutator(void) {
  gyre_add_code(gyre_test_mutator_begin, gyre_test_mutator_end);
  gyre_test_binding binding = bind();
  call_and_scrub(read_moved_lists, nullptr);
  read_weakly(&binding);
  mutate_during_collections(&binding);
}
