// Numbers, text and records, as the format has them.

#include "core/snapshot/snapshot.h"

enum { MAX_NUMBER_BYTES = 10 };

typedef struct {
  size_t index, offset;
} record_place;

static uint8_t *room_for(gyre_snapshot *self, gyre_vector *to, size_t bytes) {
  if (LIKELY(to->count + bytes <= to->mapped_bytes) ||
      (!self->out_of_memory && gyre_vector_reserve(to, to->count + bytes))) {
    return &VECTOR_AT(to, uint8_t, to->count);
  }
  self->out_of_memory = true;
  return nullptr;
}

void gyre_put_number(gyre_snapshot *self, gyre_vector *to, uint64_t number) {
  uint8_t *first = room_for(self, to, MAX_NUMBER_BYTES), *at = first;
  if (!at) return;
  for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)number | 0x80;
  *at++ = (uint8_t)number;
  to->count += at - first;
}

static void put_counted(gyre_snapshot *self, gyre_vector *to, const void *bytes, size_t count) {
  gyre_put_number(self, to, count);
  uint8_t *at = count ? room_for(self, to, count) : nullptr;
  if (!at) return;
  memcpy(at, bytes, count);
  to->count += count;
}

void gyre_record_number(gyre_snapshot *self, uint64_t number) {
  gyre_put_number(self, &self->record, number);
}

void gyre_record_text(gyre_snapshot *self, const char *text) {
  put_counted(self, &self->record, text, strlen(text));
}

size_t gyre_end_record(gyre_snapshot *self, snapshot_section section) {
  put_counted(self, &self->sections[section], self->record.items, self->record.count);
  self->record.count = 0;
  return self->records[section]++;
}

size_t gyre_end_distinct_record(gyre_snapshot *self, snapshot_section section) {
  const gyre_vector *records = &self->sections[section];
  size_t length = self->record.count;
  uint64_t hash = length;
  for (size_t i = 0; i < length; i++) hash = hash * 1000003 + VECTOR_AT(&self->record, uint8_t, i);
  gyre_entry *entry =
      gyre_table_add(&self->distinct, hash_word(hash) * SECTION_COUNT + section + 1);
  if (!entry) self->out_of_memory = true;
  if (!entry || self->out_of_memory) return 0;
  if (entry->value) {
    record_place place = VECTOR_AT(&self->places, record_place, entry->value - 1);
    if (place.offset + length <= records->count &&
        !memcmp(&VECTOR_AT(records, uint8_t, place.offset), self->record.items, length)) {
      self->record.count = 0;
      return place.index;
    }
  }
  size_t index = gyre_end_record(self, section);
  SNAPSHOT_PUSH(self, &self->places, record_place, (record_place){index, records->count - length});
  entry->value = self->places.count;
  return index;
}
