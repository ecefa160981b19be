#include "compat/map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static map_entry **bucket_of(const map *self, const void *key) {
  return &self->buckets[((uintptr_t)key * 0x9e3779b97f4a7c15 >> 32) & (self->capacity - 1)];
}

static map_entry **link_to(const map *self, const void *key) {
  map_entry **link = bucket_of(self, key);
  while (*link && (*link)->key != key) link = &(*link)->next;
  return link;
}

static void push(map_entry **list, map_entry *entry) {
  entry->next = *list;
  *list = entry;
}

static map_entry *unlink_entry(map *self, map_entry **link) {
  map_entry *entry = *link;
  *link = entry->next;
  POKE(self->count, self->count - 1);
  return entry;
}

static void grow(map *self) {
  map old = *self;
  self->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  self->buckets = compat_need(calloc(self->capacity, sizeof(map_entry *)));
  for (size_t i = 0; i < old.capacity; i++) {
    while (old.buckets[i]) {
      map_entry *entry = unlink_entry(&old, &old.buckets[i]);
      push(bucket_of(self, entry->key), entry);
    }
  }
  free(old.buckets);
}

map_entry *map_find(const map *self, const void *key) {
  return self->count ? *link_to(self, key) : nullptr;
}

void map_add(map *self, map_entry *entry) {
  if (self->count == self->capacity) grow(self);
  push(bucket_of(self, entry->key), entry);
  POKE(self->count, self->count + 1);
}

map_entry *map_take(map *self, const void *key) {
  map_entry **link = self->count ? link_to(self, key) : nullptr;
  return link && *link ? unlink_entry(self, link) : nullptr;
}

void map_take_if(map *self, bool (*leaves)(map_entry *entry), map_entry **taken) {
  enum { LOOK_AHEAD = 16 };
  for (size_t i = 0; i < self->capacity; i++) {
    __builtin_prefetch(self->buckets[(i + LOOK_AHEAD) & (self->capacity - 1)]);
    for (map_entry **link = &self->buckets[i]; *link;) {
      if (leaves(*link)) {
        push(taken, unlink_entry(self, link));
      } else {
        link = &(*link)->next;
      }
    }
  }
}
