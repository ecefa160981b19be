// A hash table of entries that its user allocates. Only adding to it calls malloc.

#ifndef GYRE_COMPAT_MAP_H_
#define GYRE_COMPAT_MAP_H_

#include "compat/compat.h"

typedef struct map_entry {
  struct map_entry *next;
  void *key;
} map_entry;

typedef struct {
  map_entry **buckets;
  size_t capacity, count;
} map;

map_entry *map_find(const map *self, const void *key);

// The key must be new.
void map_add(map *self, map_entry *entry);

// Removes the key's entry and returns it, or NULL.
map_entry *map_take(map *self, const void *key);

// Moves the entries for which `leaves` returns true to the front of the list `*taken`.
void map_take_if(map *self, bool (*leaves)(map_entry *entry), map_entry **taken);

#define MAP_FOR_EACH(entry, self)                              \
  for (size_t bucket = 0; bucket < (self)->capacity; bucket++) \
    for (map_entry *entry = (self)->buckets[bucket]; entry; entry = entry->next)

#endif  // GYRE_COMPAT_MAP_H_
