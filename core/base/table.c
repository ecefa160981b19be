#include "core/base/table.h"

#include <sys/mman.h>

#include "core/base/os.h"

enum { MIN_CAPACITY = 256 };

static size_t home_of(const gyre_table *table, uintptr_t key) {
  return hash_word(key) & (table->capacity - 1);
}

static gyre_entry *probe(const gyre_table *table, uintptr_t key) {
  size_t at = home_of(table, key);
  while (table->entries[at].key && table->entries[at].key != key) {
    at = (at + 1) & (table->capacity - 1);
  }
  return &table->entries[at];
}

static bool resize(gyre_table *table, size_t capacity) {
  gyre_table resized = {gyre_map(capacity * sizeof(gyre_entry)), capacity, table->count};
  if (!resized.entries) return false;
  for (size_t i = 0; i < table->capacity; i++) {
    if (table->entries[i].key) *probe(&resized, table->entries[i].key) = table->entries[i];
  }
  gyre_table_free(table);
  *table = resized;
  return true;
}

gyre_entry *gyre_table_find(const gyre_table *table, uintptr_t key) {
  if (!table->count) return nullptr;
  gyre_entry *entry = probe(table, key);
  return entry->key ? entry : nullptr;
}

gyre_entry *gyre_table_add(gyre_table *table, uintptr_t key) {
  if (table->count >= table->capacity / 2 &&
      !resize(table, max_size(MIN_CAPACITY, 2 * table->capacity))) {
    return gyre_table_find(table, key);
  }
  gyre_entry *entry = probe(table, key);
  if (!entry->key) {
    *entry = (gyre_entry){.key = key};
    table->count++;
  }
  return entry;
}

// Closes the gap by moving back the entries that had probed past it.
void gyre_table_remove(gyre_table *table, gyre_entry *entry) {
  size_t mask = table->capacity - 1, gap = entry - table->entries;
  for (size_t at = (gap + 1) & mask; table->entries[at].key; at = (at + 1) & mask) {
    if (((at - home_of(table, table->entries[at].key)) & mask) >= ((at - gap) & mask)) {
      table->entries[gap] = table->entries[at];
      gap = at;
    }
  }
  table->entries[gap].key = 0;
  table->count--;
  if (table->capacity > MIN_CAPACITY && table->count < table->capacity / 16) {
    resize(table, max_size(MIN_CAPACITY, table->capacity / 4));
  }
}

void gyre_table_free(gyre_table *table) {
  if (table->entries) munmap(table->entries, table->capacity * sizeof(gyre_entry));
  *table = (gyre_table){};
}
