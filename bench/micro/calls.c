// Every other public call, in nanoseconds for each unit of its job. The large size is ten times
// the small one, so a figure that grows between them grows faster than its job.

#include <gyre/gyre.h>
#include <semaphore.h>
#include <stdlib.h>

#include "bench/micro/timing.h"

// Programs have far fewer of these than they have objects.
enum { OBJECTS_PER_RANGE = 100, OBJECTS_PER_THREAD = 1000, OBJECTS_PER_BIG = 1000 };
enum { BIG_BYTES = 64 * 1024, RANGE_WORDS = 4 };

typedef GYRE_FIELD(void) slot;

typedef struct {
  slot next;
  long value;
} cell;
GYRE_LAYOUT(cell, next);

static void trace_cell(void *object, gyre_visitor *visitor) {
  cell *self = object;
  GYRE_VISIT(visitor, self->next);
  gyre_visit_pinned(visitor, &self->value);
}

static const gyre_traced_type traced_cell = {"cell", trace_cell};

static void ignore_death(void *object, void *data) { (void)object, (void)data; }

static void *identity(void *argument) { return argument; }

// Leaves no garbage and no cycle under way to be charged to the next call.
static void fill_with_cells(slot *objects, long n) {
  for (long i = 0; i < n; i++) GYRE_STORE(objects[i], GYRE_NEW(cell));
  gyre_collect();
}

// The objects stay alive, and each figure includes the store that keeps them so.
static void time_allocations(slot *objects, long n) {
  TIME_EACH("new", n, GYRE_STORE(objects[i], GYRE_NEW(cell)));
  TIME_EACH("alloc_slow", n, GYRE_STORE(objects[i], gyre_alloc_slow(GYRE_LAYOUT_OF(cell))));
  TIME_EACH("new_array", n, GYRE_STORE(objects[i], GYRE_NEW_ARRAY(cell, 2)));
  TIME_EACH("new_flex", n, GYRE_STORE(objects[i], GYRE_NEW_FLEX(cell, 16)));
  TIME_EACH("new_fields", n, GYRE_STORE(objects[i], GYRE_NEW_FIELDS(slot, 3)));
  TIME_EACH("alloc_bytes", n, GYRE_STORE(objects[i], gyre_alloc_bytes(24)));
  TIME_EACH("alloc_aligned", n, GYRE_STORE(objects[i], gyre_alloc_aligned(64, 24)));
  TIME_EACH("alloc_conservative", n, GYRE_STORE(objects[i], gyre_alloc_conservative(24)));
  TIME_ONCE("collect_conservative", n, gyre_collect());
  TIME_EACH("alloc_traced", n,
            GYRE_STORE(objects[i], gyre_alloc_traced(&traced_cell, sizeof(cell))));
  TIME_ONCE("collect_traced", n, gyre_collect());
  TIME_EACH("alloc_64_kib", n / OBJECTS_PER_BIG,
            GYRE_STORE(objects[i], gyre_alloc_bytes(BIG_BYTES)));
}

// One call on an object of `n` elements.
static void time_big_objects(slot *objects, long n) {
  fill_with_cells(objects, n);
  size_t bytes = n * sizeof(slot);
  slot *copy;
  TIME_ONCE("resize_fields", n, copy = GYRE_RESIZE_FIELDS(slot, objects, n, 2 * n));
  TIME_ONCE("copy_fields", n, GYRE_COPY_FIELDS(copy + 1, copy, n));
  TIME_ONCE("fill_fields", n, GYRE_FILL_FIELDS(copy, GYRE_RECORD(objects[0]), n));
  TIME_ONCE("clear_fields", n, GYRE_CLEAR_FIELDS(copy, n));
  TIME_ONCE("object_write", n, gyre_before_object_write(objects); gyre_after_object_write(objects));
  TIME_ONCE("slice_write", n, GYRE_BEFORE_SLICE_WRITE(objects, n);
            GYRE_AFTER_SLICE_WRITE(objects, n));
  TIME_ONCE("resize_array", n, CONSUME(GYRE_RESIZE_ARRAY(cell, GYRE_NEW_ARRAY(cell, n), n, 2 * n)));
  TIME_ONCE("resize_bytes", n, gyre_resize_bytes(gyre_alloc_bytes(bytes), bytes, 2 * bytes));
  TIME_ONCE("resize_conservative", n,
            gyre_resize_conservative(gyre_alloc_conservative(bytes), bytes, 2 * bytes));
}

static void time_lives(slot *objects, long n) {
  fill_with_cells(objects, n);
  TIME_ONCE("collect", n, gyre_collect());
  TIME_EACH("exchange", n, CONSUME(GYRE_EXCHANGE(objects[i], GYRE_LOAD(objects[i]))));
  TIME_EACH("same", n, CONSUME(gyre_same(GYRE_RECORD(objects[i]), GYRE_RECORD(objects[0]))));
  TIME_EACH("retain", n, gyre_retain(GYRE_LOAD(objects[i])));
  TIME_ONCE("collect_retained", n, gyre_collect());
  TIME_EACH("release", n, gyre_release(GYRE_LOAD(objects[i])));
  TIME_EACH("identity_hash", n, gyre_identity_hash(GYRE_LOAD(objects[i])));
  TIME_EACH("make_immovable", n, gyre_make_immovable(GYRE_LOAD(objects[i])));
  TIME_EACH("add_finalizer", n, gyre_add_finalizer(GYRE_LOAD(objects[i]), ignore_death, nullptr));
  GYRE_CLEAR_FIELDS(objects, n);
  TIME_ONCE("collect_and_run_finalizers", n, gyre_collect(); gyre_run_finalizers());
}

// Each value is the key of the ephemeron before it, against the order of marking.
static uint64_t time_ephemerons(slot *objects, long n) {
  cell *key = GYRE_NEW(cell), *value;
  TIME_EACH("new_ephemeron", n, value = key; key = GYRE_NEW(cell); key->value = i;
            GYRE_STORE(objects[i], gyre_new_ephemeron(key, value)));
  TIME_ONCE("collect_ephemeron_chain", n, gyre_collect());
  uint64_t sum = 0;
  TIME_EACH("ephemeron_key", n, sum += ((cell *)gyre_ephemeron_key(GYRE_LOAD(objects[i])))->value);
  TIME_EACH("ephemeron_value", n,
            sum += ((cell *)gyre_ephemeron_value(GYRE_LOAD(objects[i])))->value);
  TIME_EACH("set_ephemeron_value", n, gyre_set_ephemeron_value(GYRE_LOAD(objects[i]), key));
  gyre_keep_alive(key);
  GYRE_CLEAR_FIELDS(objects, n);
  gyre_collect();
  return sum;
}

static void time_ranges(long n) {
  slot(*ranges)[RANGE_WORDS] = calloc(n, sizeof *ranges);
  if (!ranges) abort();
  cell *value = GYRE_NEW(cell);
  TIME_EACH("add_roots", n, GYRE_ADD_ROOTS(ranges[i], RANGE_WORDS));
  TIME_EACH("store_in_root_range", n, GYRE_STORE(ranges[i][0], value));
  TIME_EACH("remove_roots", n, gyre_remove_roots(ranges[i]));
  TIME_EACH("add_conservative_roots", n, gyre_add_conservative_roots(ranges[i], sizeof *ranges));
  TIME_EACH("remove_conservative_roots", n, gyre_remove_roots(ranges[i]));
  TIME_EACH("add_code", n, gyre_add_code(ranges[i], ranges[i + 1]));
  TIME_EACH("remove_code", n, gyre_remove_code(ranges[i]));
  free(ranges);
}

static void *wait_to_exit(void *semaphore) {
  while (sem_wait(semaphore)) {
  }
  return nullptr;
}

static void time_threads(long n) {
  static sem_t may_exit;
  sem_init(&may_exit, 0, 0);
  pthread_t *threads = calloc(n, sizeof *threads);
  if (!threads) abort();
  TIME_EACH("thread_create", n,
            if (gyre_thread_create(&threads[i], nullptr, wait_to_exit, &may_exit)) abort());
  TIME_ONCE("collect_with_threads", n, gyre_collect());
  TIME_EACH("collect_local", n, CONSUME(GYRE_NEW(cell)); gyre_collect_local());
  TIME_EACH("detach_and_attach", n, gyre_thread_detach(); gyre_thread_attach());
  for (long i = 0; i < n; i++) sem_post(&may_exit);
  TIME_EACH("thread_exit", n, pthread_join(threads[i], nullptr));
  free(threads);
}

static void time_queries(long n) {
  gyre_stats stats;
  gyre_options options;
  uint8_t side[GYRE_MAX_INLINE_SIZE / GYRE_GRANULE];
  TIME_EACH("call_blocking", n, gyre_call_blocking(identity, nullptr));
  TIME_EACH("get_stats", n, gyre_get_stats(&stats));
  TIME_EACH("get_options", n, gyre_get_options(&options));
  TIME_EACH("get_specification", n, gyre_get_specification(GYRE_PLAN_DEFAULT));
  TIME_EACH("get_side_bytes", n, gyre_get_side_bytes(GYRE_LAYOUT_OF(cell), side));
  TIME_EACH("set_warning_hook", n, gyre_set_warning_hook(nullptr));
  TIME_EACH("set_out_of_memory_handler", n, gyre_set_out_of_memory_handler(nullptr));
}

static uint64_t calls(long n, [[maybe_unused]] int threads) {
  slot *objects = gyre_retain(GYRE_NEW_FIELDS(slot, n));
  time_allocations(objects, n);
  time_big_objects(objects, n);
  time_lives(objects, n);
  uint64_t sum = time_ephemerons(objects, n);
  gyre_release(objects);
  time_queries(n);
  time_ranges(n / OBJECTS_PER_RANGE);
  time_threads(n / OBJECTS_PER_THREAD);
  return sum;
}

WORKLOAD(calls, .name = "calls", .part = "micro", .unit = "objects", .sizes = {4000, 50000, 500000})
