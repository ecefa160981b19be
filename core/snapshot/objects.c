// Finding the reachable objects, and encoding them in order of address.

#include "core/heap/forwarding.h"
#include "core/snapshot/snapshot.h"
#include "core/threads/plan.h"

typedef struct {
  uintptr_t value;
  size_t previous;  // One more than the index of the one before it with the same key, or 0.
} ephemeron;

// The object whose references are being visited.
typedef struct {
  gyre_snapshot *snapshot;
  uintptr_t object;
  size_t size, index;
} holder;

#define FOR_EACH_EPHEMERON(each, self, key)                                        \
  for (const ephemeron *each = ephemeron_at(self, last_with_key(self, key)); each; \
       (each) = ephemeron_at(self, (each)->previous))

static size_t last_with_key(const gyre_snapshot *self, uintptr_t key) {
  const gyre_entry *last =
      self->ephemerons.count ? gyre_table_find(&self->last_by_key, key) : nullptr;
  return last ? last->value : 0;
}

static const ephemeron *ephemeron_at(const gyre_snapshot *self, size_t name) {
  return name ? &VECTOR_AT(&self->ephemerons, ephemeron, name - 1) : nullptr;
}

static size_t word_number(uintptr_t object) { return (object - gyre_heap.base) / GRANULE / 64; }

static uint64_t *reached_word(const gyre_snapshot *self, uintptr_t object) {
  return &VECTOR_AT(&self->reached, uint64_t, word_number(object));
}

static bool is_reached(const gyre_snapshot *self, uintptr_t object) {
  return object && *reached_word(self, object) & granule_bit(object);
}

size_t gyre_index_of_object(const gyre_snapshot *self, uintptr_t object) {
  return VECTOR_AT(&self->reached_before, size_t, word_number(object)) +
         count_bits(*reached_word(self, object) & (granule_bit(object) - 1));
}

uintptr_t gyre_object_kept_by(uintptr_t address, const gyre_thread *thread) {
  uintptr_t object = address ? current_object(address) : 0;
  bool is_private = object && gyre_active_plan->young == YOUNG_LOCAL && is_local(object);
  return is_private && owner_at(object) != thread ? 0 : object;
}

static READS_ANY_MEMORY uintptr_t target_of(const holder *from, const gyre_word *slot,
                                            gyre_slot_kind kind) {
  return gyre_object_kept_by(address_in(*slot, kind),
                             is_local(from->object) ? owner_at(from->object) : nullptr);
}

static void reach(gyre_snapshot *self, uintptr_t object) {
  if (!object || is_reached(self, object)) return;
  *reached_word(self, object) |= granule_bit(object);
  SNAPSHOT_PUSH(self, &self->pending, uintptr_t, object);
}

static void reach_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  const holder *from = state;
  gyre_snapshot *self = from->snapshot;
  uintptr_t target = kind == SLOT_WEAK || kind == SLOT_KEY ? 0 : target_of(from, slot, kind);
  uintptr_t key = target && kind == SLOT_VALUE ? target_of(from, slot - 1, SLOT_KEY) : 0;
  if (key) {
    gyre_entry *last = gyre_table_add(&self->last_by_key, key);
    if (last && VECTOR_PUSH(&self->ephemerons, ephemeron, (ephemeron){target, last->value})) {
      last->value = self->ephemerons.count;
    } else {
      self->out_of_memory = true;
    }
  }
  if (!key || is_reached(self, key)) reach(self, target);
}

void gyre_reach_objects(gyre_snapshot *self) {
  self->bitmap_words = heap_size() / GRANULE / 64;
  if (!gyre_vector_reserve(&self->reached, self->bitmap_words * sizeof(uint64_t)) ||
      !gyre_vector_reserve(&self->reached_before, self->bitmap_words * sizeof(size_t))) {
    self->out_of_memory = true;
    return;
  }
  for (size_t i = 0; i < self->roots.count; i++) {
    reach(self, VECTOR_AT(&self->roots, gyre_snapshot_root, i).object);
  }
  while (self->pending.count) {
    holder from = {self, .object = VECTOR_AT(&self->pending, uintptr_t, --self->pending.count)};
    gyre_visit_object(from.object, reach_slot, &from);
    FOR_EACH_EPHEMERON(each, self, from.object) reach(self, each->value);
  }
  for (size_t word = 0, count = 0; word < self->bitmap_words; word++) {
    VECTOR_AT(&self->reached_before, size_t, word) = count;
    count += count_bits(VECTOR_AT(&self->reached, uint64_t, word));
  }
}

static void put(gyre_snapshot *self, uint64_t number) {
  gyre_put_number(self, &self->sections[SECTION_OBJECTS], number);
}

static void encode_edge(const holder *from, size_t slot, snapshot_edge_kind kind,
                        uintptr_t target) {
  if (!is_reached(from->snapshot, target)) return;
  size_t index = gyre_index_of_object(from->snapshot, target);
  put(from->snapshot, slot * SNAPSHOT_EDGE_KINDS + kind);
  put(from->snapshot,
      index < from->index ? 2 * (from->index - index) - 1 : 2 * (index - from->index));
}

static void encode_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  static const snapshot_edge_kind kinds[] = {
      [SLOT_STRONG] = EDGE_STRONG,       [SLOT_TAGGED] = EDGE_TAGGED, [SLOT_WEAK] = EDGE_WEAK,
      [SLOT_AMBIGUOUS] = EDGE_AMBIGUOUS, [SLOT_KEY] = EDGE_WEAK,      [SLOT_VALUE] = EDGE_WEAK};
  const holder *from = state;
  size_t offset = (uintptr_t)slot - from->object;
  // A key that is no object never dies.
  bool holds_value = kind == SLOT_VALUE && !target_of(from, slot - 1, SLOT_KEY);
  encode_edge(from, offset < from->size ? offset / sizeof *slot + 1 : 0,
              holds_value ? EDGE_STRONG : kinds[kind], target_of(from, slot, kind));
}

static unsigned flags_of(uintptr_t object) {
  unsigned flags = is_local(object) ? OBJECT_YOUNG : 0;
  if (!block_of(object)->has_traits) return flags;
  return flags | (test_bit(BITMAP_IMMOVABLE, object) ? OBJECT_IMMOVABLE : 0) |
         (test_bit(BITMAP_DEAD, object) ? OBJECT_DEAD : 0);
}

void gyre_encode_objects(gyre_snapshot *self) {
  uintptr_t end = gyre_heap.base;
  for (size_t word = 0; word < self->bitmap_words && !self->out_of_memory; word++) {
    FOR_EACH_BIT(bit, VECTOR_AT(&self->reached, uint64_t, word)) {
      uintptr_t object = gyre_heap.base + (word * 64 + bit) * GRANULE;
      holder from = {self, object, align_up(gyre_object_size(object), GRANULE),
                     self->records[SECTION_OBJECTS]++};
      put(self, (object - end) / GRANULE);
      put(self, from.size / GRANULE);
      put(self, gyre_encode_shape(self, object));
      put(self, flags_of(object));
      gyre_visit_object(object, encode_slot, &from);
      FOR_EACH_EPHEMERON(each, self, object) encode_edge(&from, 0, EDGE_EPHEMERON, each->value);
      put(self, 0);
      end = object + from.size;
    }
  }
}
