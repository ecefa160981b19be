#include "tests/graph/objects.h"

#include <inttypes.h>
#include <stdlib.h>

typedef GYRE_FIELD(object) strong_field;
typedef GYRE_WEAK_FIELD(object) weak_field;

typedef struct {
  uint64_t id;
  strong_field next;
} cell;
GYRE_LAYOUT(cell, next);

typedef struct {
  uint64_t id;
  strong_field left, right;
  gyre_tagged_field tagged;
  weak_field weak;
} node;
GYRE_LAYOUT(node, left, right, tagged, weak);

enum { WIDE_SLOTS = 19, WIDE_PAYLOAD = 48 };
typedef struct {
  uint64_t id;
  strong_field fields[WIDE_SLOTS];
  char payload[WIDE_PAYLOAD];
} wide;
GYRE_LAYOUT(wide, fields);

typedef struct {
  uint64_t id;
  GYRE_FIELD(gyre_ephemeron) ephemeron;
} entry;
GYRE_LAYOUT(entry, ephemeron);

typedef struct owned {
  struct owned *next;
  gyre_tagged_field fields[];
} owned;

typedef struct {
  uint64_t id;
  size_t count;
  owned *memory;
  gyre_tagged_field fields[];  // If it has no `memory`.
} traced;

GYRE_LAYOUT(object);

enum { WORD = sizeof(gyre_word) };

static const shape cell_shape = {"cell", WORD, WORD, 1, .kinds = {SLOT_STRONG}};
static const shape node_shape = {"node", WORD, WORD, 4,
                                 .kinds = {SLOT_STRONG, SLOT_STRONG, SLOT_TAGGED, SLOT_WEAK}};
static const shape wide_shape = {"wide object", WORD, WORD, 1, .kinds = {SLOT_STRONG}};
static const shape bytes_shape = {"bytes", WORD, WORD, 1, .kinds = {SLOT_STRONG}};
static const shape array_shape = {"array of cells", WORD, sizeof(cell), 1, .kinds = {SLOT_STRONG}};
static const shape entry_shape = {"ephemeron", WORD, WORD, 2, .kinds = {SLOT_KEY, SLOT_VALUE}};
static const shape traced_shape = {"traced object", sizeof(traced), WORD, 1,
                                   .kinds = {SLOT_TAGGED}};
static const shape owner_shape = {"traced owner",    0, WORD, 1, .kinds = {SLOT_TAGGED},
                                  .owns_slots = true};
static const shape vector_shapes[] = {
    [SLOT_STRONG] = {"vector", WORD, WORD, 1, .kinds = {SLOT_STRONG}},
    [SLOT_TAGGED] = {"tagged vector", WORD, WORD, 1, .kinds = {SLOT_TAGGED}},
    [SLOT_WEAK] = {"weak vector", WORD, WORD, 1, .kinds = {SLOT_WEAK}},
    [SLOT_AMBIGUOUS] = {"conservative object", WORD, WORD, 1, .kinds = {SLOT_AMBIGUOUS}},
};
static const shape root_shapes[] = {
    [SLOT_STRONG] = {"roots", WORD, WORD, 1, {SLOT_STRONG}, .is_root = true},
    [SLOT_TAGGED] = {"tagged roots", WORD, WORD, 1, {SLOT_TAGGED}, .is_root = true},
    [SLOT_WEAK] = {"weak roots", WORD, WORD, 1, {SLOT_WEAK}, .is_root = true},
    [SLOT_AMBIGUOUS] = {"conservative roots", WORD, WORD, 1, {SLOT_AMBIGUOUS}, .is_root = true},
};

static _Atomic(owned *) all_owned;

static gyre_field_kind field_kind(slot_kind kind) {
  if (kind == SLOT_TAGGED) return GYRE_KIND_TAGGED;
  return kind == SLOT_WEAK ? GYRE_KIND_WEAK : GYRE_KIND_STRONG;
}

gyre_field_kind field_kind_of(const record *holder, size_t index) {
  return field_kind(kind_of(holder, index));
}

gyre_word *slot_of(object *holder, size_t index) {
  const shape *shape = model_record(holder->id)->shape;
  char *base = shape->owns_slots ? (char *)((traced *)holder)->memory->fields : (char *)holder;
  return (gyre_word *)((uintptr_t)base + shape->first + index * shape->stride);
}

gyre_ephemeron *ephemeron_of(object *holder) {
  if (model_record(holder->id)->shape != &entry_shape) return nullptr;
  return GYRE_LOAD(((entry *)holder)->ephemeron);
}

// A big payload is sampled, at every byte near its end and ever more sparsely before that.
static size_t next_sample(size_t at, size_t size) {
  size_t step = 1 + (size - at) / 16;
  return at >= step ? at - step : SIZE_MAX;
}

static uint8_t payload_byte(uint64_t id, size_t at) { return (uint8_t)(id * 31 + at) | 1; }

static object *enrol(void *memory, const shape *shape, size_t count, size_t payload) {
  object *fresh = memory;
  EXPECT(fresh && !fresh->id, "a new %s is not zero", shape->name);
  fresh->id = model_add(shape, count, payload);
  uint8_t *bytes = (uint8_t *)slot_of(fresh, count);
  for (size_t at = payload - 1; at != SIZE_MAX; at = next_sample(at, payload)) {
    EXPECT(!bytes[at], "byte %zu of a new %s is not zero", at, shape->name);
    bytes[at] = payload_byte(fresh->id, at);
  }
  return fresh;
}

record *check_intact(object *subject) {
  record *model = model_record(subject->id);
  const uint8_t *bytes = (uint8_t *)slot_of(subject, model->count);
  for (size_t at = model->payload - 1; at != SIZE_MAX; at = next_sample(at, model->payload)) {
    EXPECT(bytes[at] == payload_byte(subject->id, at), "byte %zu of %s %" PRIu64 " has changed", at,
           model->shape->name, subject->id);
  }
  return model;
}

record *check_alive(object *subject) {
  record *model = check_intact(subject);
  EXPECT(!model->dead, "%s %" PRIu64 " is in use, after it was %s", model->shape->name, subject->id,
         model->finalizers_run ? "finalized" : "cleared from a weak slot");
  gyre_keep_alive(subject);
  return model;
}

static void trace(void *memory, gyre_visitor *visitor) {
  traced *self = memory;
  gyre_tagged_field *fields = self->memory ? self->memory->fields : self->fields;
  for (size_t i = 0; i < self->count; i++) GYRE_VISIT(visitor, fields[i]);
}

static object *new_traced(size_t count, bool owns_slots) {
  static const gyre_traced_type type = {"traced", trace};
  owned *memory = nullptr;
  if (owns_slots) {
    memory = calloc(1, sizeof *memory + count * WORD);
    EXPECT(memory, "no memory for %zu fields", count);
    memory->next = atomic_exchange(&all_owned, memory);
  }
  traced *fresh = gyre_alloc_traced(&type, sizeof *fresh + (owns_slots ? 0 : count * WORD));
  gyre_before_object_write(fresh);
  fresh->count = count;
  fresh->memory = memory;
  gyre_after_object_write(fresh);
  return enrol(fresh, owns_slots ? &owner_shape : &traced_shape, count, 0);
}

void free_owned_memory(void) {
  for (owned *memory = atomic_exchange(&all_owned, nullptr), *next; memory; memory = next) {
    next = memory->next;
    free(memory);
  }
}

static object *new_vector_of(slot_kind kind, size_t count) {
  void *memory = kind == SLOT_AMBIGUOUS
                     ? gyre_alloc_conservative(sizeof(object) + count * WORD)
                     : gyre_alloc_fields(GYRE_LAYOUT_OF(object), WORD, field_kind(kind), count);
  return enrol(memory, &vector_shapes[kind], count, 0);
}

object *new_vector(size_t count) { return new_vector_of(SLOT_STRONG, count); }

object *new_ephemeron(object *key, object *value) {
  entry *fresh = GYRE_NEW(entry);
  GYRE_STORE(fresh->ephemeron, gyre_new_ephemeron(key, value));
  record *model = model_record(enrol(fresh, &entry_shape, 2, 0)->id);
  model->slots[0] = key->id << TAG_BITS;
  model->slots[1] = value->id << TAG_BITS;
  return (object *)fresh;
}

// Mostly small, sometimes of many lines, and now and then of more than a block.
static size_t random_words(uint64_t *random) {
  size_t rarity = random_below(random, 128);
  return 1 + random_below(random, rarity == 0 ? 6000 : rarity < 8 ? 400 : 12);
}

object *new_random_object(uint64_t *random) {
  size_t words = random_words(random), bytes = words * WORD - random_below(random, WORD);
  switch (random_below(random, 32)) {
    case 0 ... 3:
      return enrol(GYRE_NEW(cell), &cell_shape, 1, 0);
    case 4 ... 5:
      return enrol(GYRE_NEW_FLEX(cell, bytes), &cell_shape, 1, bytes);
    case 6 ... 7:
      return enrol(GYRE_NEW(wide), &wide_shape, WIDE_SLOTS, WIDE_PAYLOAD);
    case 8 ... 9:
      return enrol(gyre_alloc_bytes(WORD + 8 * bytes), &bytes_shape, 0, 8 * bytes);
    case 10 ... 11:
      return enrol(GYRE_NEW_ARRAY(cell, words), &array_shape, words, 0);
    case 12 ... 15:
      return new_vector_of(SLOT_STRONG, words);
    case 16 ... 18:
      return new_vector_of(SLOT_TAGGED, words);
    case 19:
      return new_vector_of(SLOT_WEAK, words);
    case 20:
      return new_vector_of(SLOT_AMBIGUOUS, words);
    case 21 ... 22:
      return new_traced(words, random_below(random, 2));
    default:
      return enrol(GYRE_NEW(node), &node_shape, 4, 0);
  }
}

object *new_root_range(slot_kind kind, size_t count) {
  object *range = enrol(calloc(1 + count, WORD), &root_shapes[kind], count, 0);
  if (kind == SLOT_AMBIGUOUS) {
    gyre_add_conservative_roots(slot_of(range, 0), count * WORD);
  } else {
    gyre_add_roots(slot_of(range, 0), count, field_kind(kind));
  }
  return range;
}

void delete_root_range(object *range) {
  gyre_remove_roots(slot_of(range, 0));
  free(range);
}

object *adopt_static_roots(object *roots, size_t count) {
  roots->id = 0;
  return enrol(roots, &root_shapes[SLOT_STRONG], count, 0);
}
