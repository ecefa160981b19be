// Reads an input as a sequence of valid calls, and makes each on the heap and on a model of it.
// Whatever is loaded must be what the model says. The calls run on one thread after another, so
// that objects outlive their nurseries and can move, and a cycle may run beside them.

#include <string.h>

#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/model.h"
#include "tests/support/support.h"

typedef GYRE_FIELD(struct cell) link_field;

typedef struct cell {
  uint64_t serial;  // Its id, plus MAX_CELLS for each earlier input.
  link_field links[LINKS];
  GYRE_FIELD(link_field) array;
  gyre_tagged_field tagged;
  GYRE_FIELD(gyre_ephemeron) entry;
  GYRE_WEAK_FIELD(struct cell) weak;  // Only a declared cell uses it.
} cell;
GYRE_LAYOUT(cell, links, array, tagged, entry, weak);

// Adjacent fields, and their model. `object` is NULL for roots.
typedef struct {
  link_field *fields;
  cell_id *ids;
  size_t count;
  void *object;
} place;

static const uint8_t *input, *input_end;
static uint64_t first_serial;
static link_field statics[ROOTS], *range;
static cell *retained[ROOTS];
static cell **locals;  // On the running thread's stack.
static pthread_t collector;
static bool collecting;

static size_t choose(size_t count) { return count && input < input_end ? *input++ % count : 0; }

static model_cell *model_of(const cell *object) { return &model.cells[object->serial % MAX_CELLS]; }
static cell_id id_of(const cell *object) { return object ? object->serial % MAX_CELLS : 0; }

static cell *checked(cell *object, cell_id id) {
  REQUIRE(object ? id && object->serial == first_serial + id : !id);
  const model_cell *expected = &model.cells[id];
  REQUIRE(!expected->pinned_at || expected->pinned_at == test_disguise(object));
  REQUIRE(!expected->is_hashed || expected->hash == gyre_identity_hash(object));
  return object;
}

// It may be NULL only if nothing else leads to it.
static cell *checked_weakly(cell *object, cell_id id) {
  REQUIRE(object || !model_reaches(id));
  return object ? checked(object, id) : nullptr;
}

static void hold(cell *object) {
  size_t index = choose(ROOTS);
  locals[index] = object;
  model.locals[index] = id_of(object);
}

static cell *any_local(void) {
  size_t index = choose(ROOTS);
  return checked(locals[index], model.locals[index]);
}

static place links_of(cell *object) {
  return (place){object->links, model_of(object)->links, LINKS, object};
}

static place array_of(cell *object) {
  link_field *array = GYRE_LOAD(object->array);
  REQUIRE(!array == !model_of(object)->array_length);
  return (place){array, model_of(object)->array, array ? ARRAY_LINKS : 0, array};
}

// From some field of a cell, an array or the roots, to the last.
static place any_place(void) {
  cell *object = any_local();
  size_t kind = choose(object ? 6 : 2);
  place whole = kind == 0 ? (place){statics, model.statics, ROOTS, nullptr}
                          : (place){range, model.range, ROOTS, nullptr};
  if (kind > 1) whole = kind > 3 && array_of(object).fields ? array_of(object) : links_of(object);
  size_t first = choose(whole.count);
  return (place){whole.fields + first, whole.ids + first, whole.count - first, whole.object};
}

static void trace_cell(void *object, gyre_visitor *visitor) {
  cell *self = object;
  for (size_t i = 0; i < LINKS; i++) GYRE_VISIT(visitor, self->links[i]);
  GYRE_VISIT(visitor, self->array);
  GYRE_VISIT(visitor, self->tagged);
  GYRE_VISIT(visitor, self->entry);
}

static void allocate(void) {
  static const gyre_traced_type traced = {"cell", trace_cell};
  if (model.last == MAX_CELLS - 1) return;
  size_t kind = choose(16), extra = choose(16) << choose(13);
  cell *object = kind == 0   ? gyre_alloc_conservative(sizeof(cell) + extra)
                 : kind == 1 ? gyre_alloc_traced(&traced, sizeof(cell) + extra)
                 : kind == 2 ? GYRE_NEW_ARRAY(cell, 1 + extra / sizeof(cell))
                 : kind == 3 ? GYRE_NEW_FLEX(cell, extra)
                             : GYRE_NEW(cell);
  for (size_t i = 0; i < sizeof(cell); i++) REQUIRE(!((const char *)object)[i]);
  object->serial = first_serial + ++model.last;
  model_of(object)->is_declared = kind > 1;
  hold(object);
}

static void forget(void) { hold(nullptr); }

static void load(void) {
  place from = any_place();
  hold(checked(GYRE_LOAD(*from.fields), *from.ids));
}

static void store(void) {
  place to = any_place();
  cell *value = any_local();
  GYRE_STORE(*to.fields, value);
  *to.ids = id_of(value);
}

// With no use step, so the reference may be an old address.
static void store_recorded(void) {
  place from = any_place(), to = any_place();
  gyre_ref ref = GYRE_RECORD(*from.fields);
  REQUIRE(gyre_same(ref, GYRE_RECORD(*to.fields)) == (*from.ids == *to.ids));
  GYRE_STORE_REF(*to.fields, ref);
  *to.ids = *from.ids;
}

static void exchange(void) {
  place to = any_place();
  cell *value = any_local(), *old = checked(GYRE_EXCHANGE(*to.fields, value), *to.ids);
  *to.ids = id_of(value);
  hold(old);
}

static void compare_and_swap(void) {
  place to = any_place();
  cell *expected = any_local(), *value = any_local();
  bool swapped = GYRE_COMPARE_AND_SWAP(*to.fields, expected, value);
  REQUIRE(swapped == (*to.ids == id_of(expected)));
  if (swapped) *to.ids = id_of(value);
}

static void store_between_barriers(void) {
  place to = any_place();
  cell *value = any_local();
  volatile gyre_word *word = (gyre_word *)to.fields;
  if (to.object && choose(2)) {
    gyre_before_object_write(to.object);
    *word = (uintptr_t)value;
    gyre_after_object_write(to.object);
  } else if (choose(2)) {
    GYRE_BEFORE_SLICE_WRITE(to.fields, to.count);
    *word = (uintptr_t)value;
    GYRE_AFTER_SLICE_WRITE(to.fields, to.count);
  } else {
    GYRE_BEFORE_FIELD_WRITE(*to.fields);
    *word = (uintptr_t)value;
    GYRE_AFTER_FIELD_WRITE(*to.fields);
  }
  *to.ids = id_of(value);
}

static void copy(void) {
  place from = any_place(), to = any_place();
  size_t count = choose(1 + (from.count < to.count ? from.count : to.count));
  GYRE_COPY_FIELDS(to.fields, from.fields, count);
  memmove(to.ids, from.ids, count * sizeof *to.ids);
}

static void fill(void) {
  place to = any_place();
  cell *value = any_local();
  size_t count = choose(1 + to.count);
  GYRE_FILL_FIELDS(to.fields, gyre_ref_to(value, 0), count);
  while (count) to.ids[--count] = id_of(value);
}

static void resize_array(cell *object) {
  size_t *length = &model_of(object)->array_length, wanted = choose(16) << choose(10);
  GYRE_STORE(object->array, GYRE_RESIZE_FIELDS(link_field, GYRE_LOAD(object->array), *length,
                                               ARRAY_LINKS + wanted));
  *length = ARRAY_LINKS + wanted;
}

static void store_tagged(cell *object) {
  cell *value = any_local();
  uintptr_t immediate = choose(256) << 4 | 1;
  GYRE_STORE_REF(object->tagged, value ? gyre_ref_to(value, 0) : gyre_ref_from_bits(immediate));
  model_of(object)->tagged = id_of(value);
  model_of(object)->immediate = immediate;
}

static cell *checked_tagged(cell *object) {
  gyre_ref ref = GYRE_RECORD(object->tagged);
  const model_cell *expected = model_of(object);
  REQUIRE(expected->tagged || ref.bits == expected->immediate);
  return expected->tagged ? checked(gyre_use(&ref, UINTPTR_MAX), expected->tagged) : nullptr;
}

static void load_tagged(cell *object) { hold(checked_tagged(object)); }

static void store_weak(cell *object) {
  if (!model_of(object)->is_declared) return;
  cell *value = any_local();
  GYRE_STORE(object->weak, value);
  model_of(object)->weak = id_of(value);
}

static cell *checked_weak(cell *object) {
  if (!model_of(object)->is_declared) return nullptr;
  return checked_weakly(GYRE_LOAD(object->weak), model_of(object)->weak);
}

static void load_weak(cell *object) { hold(checked_weak(object)); }

static void store_entry(cell *object) {
  cell *key = any_local(), *value = any_local();
  if (!key) return;
  if (model_of(object)->key == id_of(key)) {
    gyre_set_ephemeron_value(GYRE_LOAD(object->entry), value);
  } else {
    GYRE_STORE(object->entry, gyre_new_ephemeron(key, value));
  }
  model_of(object)->key = id_of(key);
  model_of(object)->value = id_of(value);
}

static cell *checked_entry(cell *object) {
  const model_cell *expected = model_of(object);
  if (!expected->key) return nullptr;
  gyre_ephemeron *entry = GYRE_LOAD(object->entry);
  cell *key = checked_weakly(gyre_ephemeron_key(entry), expected->key);
  cell *value = checked(gyre_ephemeron_value(entry), key ? expected->value : 0);
  gyre_keep_alive(key);
  return value;
}

static void load_entry(cell *object) { hold(checked_entry(object)); }

static void make_immovable(cell *object) {
  model_of(object)->pinned_at = test_disguise(gyre_make_immovable(object));
}

static void hash(cell *object) {
  model_of(object)->hash = gyre_identity_hash(object);
  model_of(object)->is_hashed = true;
}

static void finalize(void *object, void *serial) {
  cell *self = object;
  REQUIRE(self->serial == (uintptr_t)serial);
  if (self->serial < first_serial) return;
  REQUIRE(!model_reaches(id_of(self)) && model_of(self)->finalizers--);
  for (size_t i = 0; i < LINKS; i++) checked(GYRE_LOAD(self->links[i]), model_of(self)->links[i]);
}

static void add_finalizer(cell *object) {
  gyre_add_finalizer(object, finalize, (void *)object->serial);
  model_of(object)->finalizers++;
}

static void run_finalizers(void) { gyre_run_finalizers(); }

static void retain_in_place_of(size_t index, cell *object) {
  gyre_retain(object);
  gyre_release(checked(retained[index], model.retained[index]));
  retained[index] = object;
  model.retained[index] = id_of(object);
}

static void retain(void) {
  size_t index = choose(ROOTS);
  retain_in_place_of(index, any_local());
}

static void *collect_once(void *unused) {
  gyre_collect();
  return unused;
}

static void wait_for_collector(void) {
  if (collecting) pthread_join(collector, nullptr);
  collecting = false;
}

static void collect(void) {
  size_t kind = choose(16);
  if (kind == 0) {
    test_collect();
  } else if (kind == 1) {
    wait_for_collector();
    REQUIRE(!pthread_create(&collector, nullptr, collect_once, nullptr));
    collecting = true;
  } else if (kind < 5) {
    gyre_collect_local();
  } else {
    (kind < 10 ? test_litter : test_churn)(choose(256) * 256);
  }
}

static void on_a_cell(void) {
  static void (*const calls[])(cell *) = {resize_array, store_tagged,  load_tagged, store_weak,
                                          load_weak,    store_entry,   load_entry,  add_finalizer,
                                          hash,         make_immovable};
  enum { COUNT = sizeof calls / sizeof *calls };
  cell *object = any_local();
  // The last is rare, since it keeps a whole block from moving.
  size_t choice = choose(256), call = choice == 255 ? COUNT - 1 : choice % (COUNT - 1);
  if (object) calls[call](object);
}

// Makes calls until the input says to change threads.
static void make_calls(void *) {
  static void (*const calls[])(void) = {
      allocate,  allocate,      allocate,  forget,         load,
      load,      store,         store,     store_recorded, store_between_barriers,
      exchange,  copy,          fill,      retain,         compare_and_swap,
      on_a_cell, on_a_cell,     on_a_cell, on_a_cell,      on_a_cell,
      collect,   run_finalizers};
  cell *on_stack[ROOTS] = {nullptr};
  locals = on_stack;
  for (size_t choice; (choice = choose(256)) > 3;) calls[choice % (sizeof calls / sizeof *calls)]();
  memset(model.locals, 0, sizeof model.locals);
  locals = nullptr;
}

static void check_from(cell *object, bool *seen);

static void check_fields(place from, bool *seen) {
  for (size_t i = 0; i < from.count; i++) {
    check_from(checked(GYRE_LOAD(from.fields[i]), from.ids[i]), seen);
  }
}

static void check_from(cell *object, bool *seen) {
  if (!object || seen[id_of(object)]) return;
  seen[id_of(object)] = true;
  check_fields(links_of(object), seen);
  check_fields(array_of(object), seen);
  check_from(checked_tagged(object), seen);
  check_from(checked_weak(object), seen);
  check_from(checked_entry(object), seen);
}

static void check_all_and_let_go(void *) {
  bool seen[MAX_CELLS] = {false};
  test_collect();
  run_finalizers();
  test_churn(64 << 10);
  check_fields((place){statics, model.statics, ROOTS, nullptr}, seen);
  check_fields((place){range, model.range, ROOTS, nullptr}, seen);
  for (size_t i = 0; i < ROOTS; i++) {
    check_from(checked(retained[i], model.retained[i]), seen);
    retain_in_place_of(i, nullptr);
  }
  GYRE_CLEAR_FIELDS(statics, ROOTS);
}

// Every call is valid.
static void fail_on_warning(gyre_warning warning, const char *message) {
  fprintf(stderr, "warning %d: %s\n", warning, message);
  abort();
}

static void check_that_the_run_did_something(void) {
  gyre_stats stats = test_stats();
  fprintf(stderr, "%lu cycles, %lu objects moved, %lu faults, %lu finalizers\n", stats.cycles,
          stats.objects_moved, stats.barrier_faults, stats.finalizers_run);
  if (first_serial / MAX_CELLS < 40) return;
  REQUIRE(stats.finalizers_run);
  gyre_options options;
  gyre_get_options(&options);
  REQUIRE(stats.objects_moved || !options.stress || options.plan == GYRE_PLAN_CONSERVATIVE);
}

int LLVMFuzzerInitialize([[maybe_unused]] int *argc, [[maybe_unused]] char ***argv) {
  gyre_configure(&(gyre_options){.manual_finalizers = true});
  gyre_set_warning_hook(fail_on_warning);
  return atexit(check_that_the_run_did_something);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  input = data;
  input_end = data + size;
  first_serial += MAX_CELLS;
  memset(&model, 0, sizeof model);
  range = calloc(ROOTS, sizeof *range);
  REQUIRE(range);
  GYRE_ADD_ROOTS(range, ROOTS);
  while (input < input_end) test_run_and_forget(make_calls, nullptr);
  test_run_and_forget(check_all_and_let_go, nullptr);
  wait_for_collector();
  gyre_remove_roots(range);
  free(range);
  return 0;
}
