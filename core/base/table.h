// A hash table from a word that is not 0 to a word, on the kernel's memory.

#ifndef GYRE_CORE_BASE_TABLE_H_
#define GYRE_CORE_BASE_TABLE_H_

#include "core/base/base.h"

typedef struct {
  uintptr_t key, value;
} gyre_entry;

typedef struct {
  gyre_entry *entries;  // Those with key 0 are vacant.
  size_t capacity, count;
} gyre_table;

// An entry is valid until the table next changes.
gyre_entry *gyre_table_find(const gyre_table *table, uintptr_t key);

// Finds the key, or adds it with the value 0. NULL if there is no memory for that.
gyre_entry *gyre_table_add(gyre_table *table, uintptr_t key);

void gyre_table_remove(gyre_table *table, gyre_entry *entry);
void gyre_table_free(gyre_table *table);

#endif  // GYRE_CORE_BASE_TABLE_H_
