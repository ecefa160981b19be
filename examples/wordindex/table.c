#include "examples/wordindex/table.h"

#include <string.h>

uint64_t hash_text(const char *text) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash;
}

static size_t bucket_number(const table *self, const char *text) {
  return hash_text(text) & (self->bucket_count - 1);
}

static term_field *bucket_of(const table *self, const char *text) {
  return &GYRE_LOAD(self->buckets)[bucket_number(self, text)];
}

static void insert(table *self, term *entry) {
  term_field *bucket = bucket_of(self, entry->text);
  GYRE_STORE(entry->next, GYRE_LOAD(*bucket));
  GYRE_STORE(*bucket, entry);
}

static void resize(table *self, size_t bucket_count) {
  term_field *old = GYRE_LOAD(self->buckets);
  size_t old_count = self->bucket_count;
  GYRE_STORE(self->buckets, GYRE_NEW_FIELDS(term_field, bucket_count));
  self->bucket_count = bucket_count;
  for (size_t i = 0; i < old_count; i++) {
    for (term *entry = GYRE_LOAD(old[i]), *next; entry; entry = next) {
      next = GYRE_LOAD(entry->next);
      insert(self, entry);
    }
  }
}

table *table_new(void) {
  table *self = GYRE_NEW(table);
  resize(self, 64);
  return self;
}

term *table_find(const table *self, const char *text) {
  term *entry = GYRE_LOAD(*bucket_of(self, text));
  while (entry && strcmp(entry->text, text) != 0) entry = GYRE_LOAD(entry->next);
  return entry;
}

term *table_find_or_add(table *self, const char *text) {
  term *entry = table_find(self, text);
  if (entry) return entry;
  if (++self->term_count > self->bucket_count) resize(self, 2 * self->bucket_count);
  size_t size = strlen(text) + 1;
  entry = GYRE_NEW_FLEX(term, size);
  memcpy(entry->text, text, size);
  insert(self, entry);
  return entry;
}

void table_remove(table *self, const term *entry) {
  term *next = GYRE_LOAD(entry->next);
  term_field *link = bucket_of(self, entry->text);
  for (term *at; (at = GYRE_LOAD(*link)) && at != entry;) link = &at->next;
  GYRE_STORE(*link, next);
  self->term_count--;
}

term *table_next(const table *self, const term *previous) {
  term *entry = previous ? GYRE_LOAD(previous->next) : nullptr;
  if (entry) return entry;
  size_t i = previous ? bucket_number(self, previous->text) + 1 : 0;
  while (!entry && i < self->bucket_count) entry = GYRE_LOAD(GYRE_LOAD(self->buckets)[i++]);
  return entry;
}
