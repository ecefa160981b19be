#include "tests/barriers/writes.h"

static void before(holder to, size_t index, unsigned mechanism) {
  if (mechanism == GYRE_MECHANISM_FIELD) GYRE_BEFORE_FIELD_WRITE(to.slots[index]);
  if (mechanism == GYRE_MECHANISM_SLICE) GYRE_BEFORE_SLICE_WRITE(to.slots, SLOTS);
  if (mechanism == GYRE_MECHANISM_OBJECT) gyre_before_object_write(to.object);
}

static void after(holder to, size_t index, unsigned mechanism) {
  if (mechanism == GYRE_MECHANISM_FIELD) GYRE_AFTER_FIELD_WRITE(to.slots[index]);
  if (mechanism == GYRE_MECHANISM_SLICE) GYRE_AFTER_SLICE_WRITE(to.slots, SLOTS);
  if (mechanism == GYRE_MECHANISM_OBJECT) gyre_after_object_write(to.object);
}

void write_plainly(holder to, size_t index, item *value, unsigned mechanism, omission omitted) {
  if (omitted == OMIT_LOGGING_BEFORE) {
    gyre_hold_handshakes(gyre_get_context());
  } else if (omitted != OMIT_BEFORE && omitted != OMIT_BOTH) {
    before(to, index, mechanism);
  }
  *(volatile gyre_word *)&to.slots[index] = (uintptr_t)value;
  if (omitted == OMIT_LOGGING_AFTER) {
    gyre_allow_handshakes(gyre_get_context());
  } else if (omitted != OMIT_AFTER && omitted != OMIT_BOTH) {
    after(to, index, mechanism);
  }
}

static void by_field(holder to, size_t index, item *value) {
  write_plainly(to, index, value, GYRE_MECHANISM_FIELD, OMIT_NOTHING);
}

static void by_slice(holder to, size_t index, item *value) {
  write_plainly(to, index, value, GYRE_MECHANISM_SLICE, OMIT_NOTHING);
}

static void by_object(holder to, size_t index, item *value) {
  write_plainly(to, index, value, GYRE_MECHANISM_OBJECT, OMIT_NOTHING);
}

static void by_store(holder to, size_t index, item *value) { GYRE_STORE(to.slots[index], value); }

static void by_exchange(holder to, size_t index, item *value) {
  item *old = GYRE_LOAD(to.slots[index]);
  CHECK(GYRE_EXCHANGE(to.slots[index], value) == old);
}

static void by_compare_and_swap(holder to, size_t index, item *value) {
  item *old = GYRE_LOAD(to.slots[index]), *other = new_item(0);
  CHECK(!GYRE_COMPARE_AND_SWAP(to.slots[index], other, other));
  CHECK(GYRE_COMPARE_AND_SWAP(to.slots[index], old, value));
}

static void by_own_atomic(holder to, size_t index, item *value) {
  gyre_before_object_write(to.object);
  __atomic_exchange_n((gyre_word *)&to.slots[index], (uintptr_t)value, __ATOMIC_SEQ_CST);
  gyre_after_object_write(to.object);
}

static void by_copy(holder to, size_t index, item *value) {
  item_field *source = GYRE_NEW_FIELDS(item_field, 2);
  GYRE_STORE(source[0], value);
  GYRE_COPY_FIELDS(to.slots + index, source, 2);
}

static void by_overlapping_move(holder to, size_t index, item *value) {
  GYRE_STORE(to.slots[index + 1], value);
  GYRE_COPY_FIELDS(to.slots + index, to.slots + index + 1, 2);
}

static void by_fill_or_clear(holder to, size_t index, item *value) {
  if (value) {
    GYRE_FILL_FIELDS(to.slots + index - 1, gyre_ref_to(value, 0), 2);
    GYRE_STORE(to.slots[index - 1], nullptr);
  } else {
    GYRE_CLEAR_FIELDS(to.slots + index - 1, 2);
  }
}

const way ways[] = {
    {"a store", by_store, false},
    {"an exchange", by_exchange, false},
    {"a compare-and-swap", by_compare_and_swap, false},
    {"a copy", by_copy, false},
    {"an overlapping move", by_overlapping_move, false},
    {"a fill or a clear", by_fill_or_clear, false},
    {"the field barrier", by_field, false},
    {"the slice barrier", by_slice, false},
    {"the object barrier", by_object, true},
    {"an atomic within the object barrier", by_own_atomic, true},
    {nullptr, nullptr, false},
};

bool is_possible(const way *how, holder_kind kind) {
  return kind != (how->knows_only_the_object ? STATIC_DATA : FOREIGN_OBJECT);
}
