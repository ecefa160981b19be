#include "tests/graph/access.h"

#include <inttypes.h>
#include <string.h>

value value_for(slot_kind kind, object *target, uint64_t *random) {
  bool has_tags = kind == SLOT_TAGGED || kind == SLOT_AMBIGUOUS;
  if (has_tags && !random_below(random, 8)) {
    uintptr_t immediate = random_below(random, 1 << 16) | 1;
    return (value){immediate, immediate};
  }
  if (!target) return (value){0, 0};
  uintptr_t tag = has_tags ? 2 * random_below(random, 4) : 0;
  return (value){(uintptr_t)target | tag, target->id << TAG_BITS | tag};
}

object *check_word(object *holder, size_t index, uintptr_t word) {
  record *model = model_record(holder->id);
  slot_kind kind = kind_of(model, index);
  model_value expected = model->slots[index], found = word;
  object *target = nullptr;
  if (word && !(word & 1)) {
    gyre_ref ref = gyre_ref_from_bits(word);
    target = gyre_use(&ref, ADDRESS_MASK);
    found = target->id << TAG_BITS | (word & TAG_MASK);
  } else if (!word && expected && (kind == SLOT_WEAK || kind == SLOT_KEY)) {
    model_record(id_in(expected))->dead = true;  // Whoever still reaches it will fail.
    return nullptr;
  }
  EXPECT(found == expected,
         "slot %zu of %s %" PRIu64 " holds %#" PRIxPTR ", that is %#" PRIx64 ", for %#" PRIx64,
         index, model->shape->name, holder->id, word, found, expected);
  return target;
}

uintptr_t record_slot(object *holder, size_t index) {
  gyre_ephemeron *ephemeron = ephemeron_of(holder);
  if (!ephemeron) {
    return gyre_read_word(slot_of(holder, index), field_kind_of(model_record(holder->id), index));
  }
  return (uintptr_t)(index ? gyre_ephemeron_value(ephemeron) : gyre_ephemeron_key(ephemeron));
}

object *read_slot(object *holder, size_t index) {
  record *model = model_record(holder->id);
  object *key = nullptr;
  if (kind_of(model, index) == SLOT_VALUE) {
    key = read_slot(holder, index - 1);
    if (!key) model->slots[index] = 0;
  }
  object *target = check_word(holder, index, record_slot(holder, index));
  gyre_keep_alive(key);
  if (target) check_alive(target);
  return target;
}

// Roots are in no object, and memory that an object owns is known only through that object.
static mechanism possible(mechanism by, const record *holder) {
  if (holder->shape->owns_slots) return BY_OBJECT;
  return by == BY_OBJECT && holder->shape->is_root ? BY_FIELD : by;
}

// Writes slots from `source`, or with `filling` if that is NULL. Ranges may overlap.
static void write_plainly(mechanism by, object *holder, gyre_word *to, const gyre_word *source,
                          uintptr_t filling, size_t count, gyre_field_kind kind) {
  if (by == BY_OBJECT) gyre_before_object_write(holder);
  if (by == BY_SLICE) gyre_before_slice_write(to, count, kind);
  for (size_t done = 0; done < count; done++) {
    size_t i = source && source < to ? count - 1 - done : done;
    if (by == BY_FIELD) gyre_before_field_write(to + i, kind);
    to[i] = source ? gyre_read_word(source + i, kind) : filling;
    if (by == BY_FIELD) gyre_after_field_write(to + i, kind);
  }
  if (by == BY_SLICE) gyre_after_slice_write(to, count, kind);
  if (by == BY_OBJECT) gyre_after_object_write(holder);
}

void fill_slots(mechanism by, object *holder, size_t first, size_t count, value filling) {
  record *model = model_record(holder->id);
  gyre_word *to = slot_of(holder, first);
  gyre_field_kind kind = field_kind_of(model, first);
  by = possible(by, model);
  if (by != BY_OPERATION) {
    write_plainly(by, holder, to, nullptr, filling.word, count, kind);
  } else if (count == 1) {
    gyre_store_word(to, filling.word, kind, model->shape->name);
  } else {
    gyre_fill_fields(to, gyre_ref_from_bits(filling.word), count, kind);
  }
  for (size_t i = 0; i < count; i++) model->slots[first + i] = filling.model;
}

void copy_slots(mechanism by, object *to, size_t to_first, object *from, size_t from_first,
                size_t count) {
  record *model = model_record(to->id);
  gyre_field_kind kind = field_kind_of(model, to_first);
  by = possible(by, model);
  if (by == BY_OPERATION) {
    gyre_copy_fields(slot_of(to, to_first), slot_of(from, from_first), count, kind);
  } else {
    write_plainly(by, to, slot_of(to, to_first), slot_of(from, from_first), 0, count, kind);
  }
  gyre_keep_alive(from);
  memmove(model->slots + to_first, model_record(from->id)->slots + from_first,
          count * sizeof *model->slots);
}
