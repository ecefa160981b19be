// Every kind of object, at the sizes where the allocator changes its ways.

#include <gyre/runtime.h>
#include <stdlib.h>
#include <string.h>

#include "tests/api/fixtures.h"

static GYRE_FIELD(void) kept;

static const size_t sizes[] = {0,   1,   15,  16,   17,    127,   128,   129,   239,
                               255, 256, 257, 1000, 16384, 32767, 32768, 70000, 600000};
static const size_t counts[] = {0, 1, 2, 3, 7, 10, 11, 15, 16, 17, 31, 32, 33, 101, 4095, 4097};

static void trace_nothing(void *object, gyre_visitor *visitor) { (void)object, (void)visitor; }
static const gyre_traced_type leaf = {"leaf", trace_nothing};

static void check_fresh_and_soil(void *object, size_t bytes, size_t alignment) {
  CHECK(object);
  CHECK_EQUAL((uintptr_t)object % alignment, 0);
  CHECK(is_filled(object, 0, bytes));
  memset(object, 0xff, bytes);
}

static void allocate_every_size(void) {
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    size_t bytes = sizes[i];
    check_fresh_and_soil(gyre_alloc_bytes(bytes), bytes, 16);
    check_fresh_and_soil(gyre_alloc_conservative(bytes), bytes, 16);
    check_fresh_and_soil(gyre_alloc_traced(&leaf, bytes), bytes, 16);
    check_fresh_and_soil(GYRE_NEW_ARRAY(char, bytes), bytes, 16);
    check_fresh_and_soil(GYRE_NEW_FLEX(cell, bytes) + 1, bytes, 16);
  }
}

CASE(Allocation, IsZeroedAlsoInReusedMemory, ALL_PLANS) {
  for (int round = 0; round < 2; round++) {
    allocate_every_size();
    test_collect();
  }
}

static void check_bytes(char *object, size_t bytes) {
  gyre_object_info info;
  CHECK(gyre_inspect(object + bytes, &info) && info.start == object && !info.conservative);
  CHECK_EQUAL(info.bytes, bytes / 16 * 16 + 16);
  check_fresh_and_soil(object, bytes, 16);
}

#define CHECK_BYTES(bytes) check_bytes(GYRE_NEW_BYTES(bytes), bytes);
#define EACH_CONSTANT(f) f(0) f(15) f(16) f(40) f(112) f(128) f(200) f(255) f(256)

CASE(Allocation, OfAConstantSizeHoldsThePointerPastItsEnd, ALL_PLANS | VERIFIED) {
  for (int round = 0; round < 4000; round++) {
    EACH_CONSTANT(CHECK_BYTES)
  }
}

CASE(Allocation, NeighboursDoNotOverlap, ALL_PLANS) {
  enum { LARGEST = 600 };
  char *objects[LARGEST];
  for (size_t bytes = 0; bytes < LARGEST; bytes++) {
    objects[bytes] = memset(gyre_alloc_bytes(bytes), (int)(bytes % 251), bytes);
    CHECK(!bytes || objects[bytes] != objects[bytes - 1]);
  }
  test_collect();
  test_churn(MIB);
  for (size_t bytes = 0; bytes < LARGEST; bytes++) {
    CHECK(is_filled(objects[bytes], (int)(bytes % 251), bytes));
  }
}

typedef struct {
  alignas(128) cell_field field;
} over_aligned;
GYRE_LAYOUT(over_aligned, field);

CASE(Allocation, IsAligned, ALL_PLANS | VERIFIED) {
  for (size_t alignment = 1; alignment <= 4 * MIB; alignment *= 2) {
    check_fresh_and_soil(gyre_alloc_aligned(alignment, 24), 24, alignment);
    check_fresh_and_soil(gyre_alloc_aligned(alignment, 33000), 33000, alignment);
    CHECK_EQUAL((uintptr_t)GYRE_NEW(over_aligned) % 128, 0);
    CHECK_EQUAL((uintptr_t)GYRE_NEW_ARRAY(over_aligned, 3) % 128, 0);
  }
}

// A shape is checked by filling it: each field with a cell of its own, and each other word with
// the address of an object that must die, and that must still be there afterwards.
typedef struct {
  size_t words;
  bool (*is_field)(size_t word);
} shape;

enum { MAX_SHAPES = 64 };
static cell_field shaped[MAX_SHAPES];
static shape shapes[MAX_SHAPES];
static size_t shape_count;
static uintptr_t decoy;

static void fill(void *object, size_t bytes, bool (*is_field)(size_t word)) {
  if (!shape_count) {
    GYRE_STORE(root, new_cell(0));
    watch(GYRE_LOAD(root));
    decoy = test_disguise(GYRE_LOAD(root));
  }
  CHECK(is_filled(object, 0, bytes));
  for (size_t word = 0; word < bytes / 8; word++) {
    if (is_field(word)) {
      GYRE_STORE(((cell_field *)object)[word], new_cell((long)word));
    } else {
      ((void **)object)[word] = test_reveal(decoy);
    }
  }
  CHECK(shape_count < MAX_SHAPES);
  shapes[shape_count] = (shape){bytes / 8, is_field};
  GYRE_STORE(shaped[shape_count++], object);
}

static void check_shapes(void (*build)(void)) {
  build_sparsely(build);
  forget(&root);
  collect_and_move();
  // That plan may take any word of an object with fields for a reference.
  CHECK(test_plan() == GYRE_PLAN_CONSERVATIVE || !watched_is_alive());
  for (size_t i = 0; i < shape_count; i++) {
    void *object = GYRE_LOAD(shaped[i]);
    for (size_t word = 0; word < shapes[i].words; word++) {
      if (shapes[i].is_field(word)) {
        CHECK_EQUAL(GYRE_LOAD(((cell_field *)object)[word])->value, word);
      } else {
        CHECK_EQUAL(test_disguise(((void **)object)[word]), decoy);
      }
    }
  }
}

static bool every_word(size_t word) { return (void)word, true; }
static bool first_word(size_t word) { return word == 0; }
static bool second_of_three(size_t word) { return word % 3 == 1; }
static bool all_but_second(size_t word) { return word != 1; }

typedef struct {
  long before;
  cell_field field;
  long after;
} odd;
GYRE_LAYOUT(odd, field);

static void build_arrays(void) {
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    fill(GYRE_NEW_ARRAY(odd, counts[i]), counts[i] * sizeof(odd), second_of_three);
    fill(GYRE_NEW_FIELDS(cell_field, counts[i]), counts[i] * 8, every_word);
  }
}

CASE(Shapes, Arrays, ALL_PLANS | VERIFIED | STRESSED) { check_shapes(build_arrays); }

typedef struct {
  cell_field first;
  long count;
  cell_field items[];
} vector;
GYRE_LAYOUT(vector, first);

static void build_tails(void) {
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    fill(GYRE_NEW_WITH_FIELDS(vector, items, counts[i]), 16 + counts[i] * 8, all_but_second);
    fill(GYRE_NEW_FLEX(cell, counts[i] * 8), 16 + counts[i] * 8, first_word);
  }
}

CASE(Shapes, TailsOfFieldsAndOfData, ALL_PLANS | VERIFIED | STRESSED) { check_shapes(build_tails); }

// A field, data, and fields in a nested struct: `words` in all.
#define WIDE_TYPE(words)            \
  typedef struct {                  \
    cell_field first;               \
    long data;                      \
    struct {                        \
      cell_field rest[(words) - 2]; \
    } inner;                        \
  } wide_##words;                   \
  GYRE_LAYOUT(wide_##words, first, inner.rest);
#define FILL_WIDE(words) fill(GYRE_NEW(wide_##words), sizeof(wide_##words), all_but_second);
#define EACH_WIDTH(f) f(3) f(5) f(8) f(13) f(16) f(17) f(23) f(31) f(32) f(33) f(500) f(5000)

EACH_WIDTH(WIDE_TYPE)

typedef struct {
  long data[40];
  cell_field field;
} late_field;
GYRE_LAYOUT(late_field, field);

static bool word_forty(size_t word) { return word % 41 == 40; }

static void build_structs(void) {
  EACH_WIDTH(FILL_WIDE)
  fill(GYRE_NEW(odd), sizeof(odd), second_of_three);
  fill(GYRE_NEW(late_field), sizeof(late_field), word_forty);
  fill(GYRE_NEW_ARRAY(late_field, 19), 19 * sizeof(late_field), word_forty);
}

CASE(Shapes, SmallAndBigStructs, ALL_PLANS | VERIFIED | STRESSED) { check_shapes(build_structs); }

// Either side of the length at which the tracer's inner loop gives up on references.
#define LATE_TYPE(words)                  \
  typedef struct {                        \
    cell_field first;                     \
    long data[(words) - 1];               \
    cell_field late;                      \
  } late_##words;                         \
  GYRE_LAYOUT(late_##words, first, late); \
  static bool first_or_##words(size_t word) { return word == 0 || word == (words); }
#define FILL_LATE(words) \
  fill(GYRE_NEW_FLEX(late_##words, 3000), sizeof(late_##words) + 3000, first_or_##words);
#define EACH_DISTANCE(f) f(101) f(117) f(118) f(127) f(128) f(134) f(300) f(3000)

EACH_DISTANCE(LATE_TYPE)

static void build_late_fields(void) {
  EACH_DISTANCE(FILL_LATE)
  for (size_t bytes = 896; bytes < 30000; bytes += bytes / 8 & -8) {
    fill(GYRE_NEW_FLEX(cell, bytes), sizeof(cell) + bytes, first_word);
  }
}

CASE(Shapes, LongRunsOfData, ALL_PLANS | VERIFIED | STRESSED) { check_shapes(build_late_fields); }

static void build_from_runtime_layout(void) {
  static gyre_field_run runs[2];
  static gyre_layout layout;
  runs[0] = (gyre_field_run){8, 1, GYRE_KIND_STRONG};
  layout = (gyre_layout){"made at run time", 24, 8, runs, 0};
  fill(gyre_alloc(&layout), 24, second_of_three);
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    fill(gyre_alloc_array(&layout, counts[i]), counts[i] * 24, second_of_three);
  }
}

CASE(Shapes, LayoutMadeAtRunTime, ALL_PLANS | VERIFIED | STRESSED) {
  check_shapes(build_from_runtime_layout);
}

typedef struct {
  cell_field inside;
  cell_field *owned;  // From malloc.
  cell *pinned;
} custom;

static void trace_custom(void *object, gyre_visitor *visitor) {
  custom *self = object;
  GYRE_VISIT(visitor, self->inside);
  if (self->owned) GYRE_VISIT(visitor, *self->owned);
  gyre_visit_pinned(visitor, &self->pinned);
}

static void build_traced(void) {
  static const gyre_traced_type type = {"custom", trace_custom};
  custom *self = gyre_alloc_traced(&type, sizeof(custom));
  GYRE_STORE(kept, self);
  GYRE_STORE(self->inside, new_list(2));
  cell *owned_list = new_list(3);
  cell_field *owned = calloc(1, sizeof *owned);
  scatter();
  cell *pinned = new_list(4);
  gyre_before_object_write(self);
  memcpy(owned, &owned_list, sizeof *owned);
  self->owned = owned;
  self->pinned = pinned;
  gyre_after_object_write(self);
}

CASE(Traced, KeepsWhatItsCallbackVisits, ALL_PLANS | VERIFIED) {
  build_sparsely(build_traced);
  collect_and_move();
  test_collect();
  custom *self = GYRE_LOAD(kept);
  check_list(GYRE_LOAD(self->inside), 2);
  check_list(GYRE_LOAD(*self->owned), 3);
  check_list(self->pinned, 4);
}

static void build_conservative(void) {
  long **words = gyre_alloc_conservative(800);
  GYRE_STORE(kept, words);
  scatter();
  cell *list = new_list(5);
  gyre_before_object_write(words);
  words[99] = &list->value;
  gyre_after_object_write(words);
}

CASE(Conservative, AnInteriorWordKeepsAndPins, ALL_PLANS | VERIFIED) {
  build_sparsely(build_conservative);
  collect_and_move();
  long **words = GYRE_LOAD(kept);
  check_list((cell *)(words[99] - 1), 5);
}

static GYRE_FIELD(odd) structs;
static GYRE_FIELD(cell_field) fields, words;
static GYRE_FIELD(char) bytes;
enum { GROWN = 5000, SHRUNK = 4500 };

static void resize_all(size_t from, size_t to) {
  GYRE_STORE(structs, GYRE_RESIZE_ARRAY(odd, GYRE_LOAD(structs), from, to));
  GYRE_STORE(fields, GYRE_RESIZE_FIELDS(cell_field, GYRE_LOAD(fields), from, to));
  GYRE_STORE(words, gyre_resize_conservative(GYRE_LOAD(words), from * 8, to * 8));
  GYRE_STORE(bytes, gyre_resize_bytes(GYRE_LOAD(bytes), from, to));
  for (size_t i = from; i < to; i++) {
    odd *element = &GYRE_LOAD(structs)[i];
    CHECK(is_filled(element, 0, sizeof *element) && !GYRE_LOAD(bytes)[i]);
    CHECK(!GYRE_LOAD(GYRE_LOAD(fields)[i]) && !GYRE_LOAD(GYRE_LOAD(words)[i]));
    element->after = (long)i;
    GYRE_STORE(element->field, new_cell((long)i));
    GYRE_STORE(GYRE_LOAD(fields)[i], new_cell((long)i));
    GYRE_STORE(GYRE_LOAD(words)[i], new_cell((long)i));
    GYRE_LOAD(bytes)[i] = (char)i;
  }
}

static void grow_and_shrink(void) {
  size_t count = 0;
  for (; 3 * count + 1 < GROWN; count = 3 * count + 1) resize_all(count, 3 * count + 1);
  resize_all(count, GROWN);
  resize_all(GROWN, SHRUNK);
}

CASE(Resize, KeepsContentsAndZeroesTheRest, ALL_PLANS | VERIFIED) {
  elsewhere(grow_and_shrink);
  test_collect();
  for (size_t i = 0; i < SHRUNK; i++) {
    CHECK_EQUAL(GYRE_LOAD(structs)[i].after, i);
    CHECK_EQUAL(GYRE_LOAD(GYRE_LOAD(structs)[i].field)->value, i);
    CHECK_EQUAL(GYRE_LOAD(GYRE_LOAD(fields)[i])->value, i);
    CHECK_EQUAL(GYRE_LOAD(GYRE_LOAD(words)[i])->value, i);
    CHECK_EQUAL(GYRE_LOAD(bytes)[i], (char)i);
  }
}
