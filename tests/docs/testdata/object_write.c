#include <assert.h>
#include <gyre/gyre.h>
#include <stdlib.h>

typedef GYRE_FIELD(long) entry;
typedef struct {
  entry *entries;
} foreign_table;

static void trace(void *object, gyre_visitor *visitor) {
  foreign_table *table = object;
  for (int i = 0; table->entries && i < 2; i++) GYRE_VISIT(visitor, table->entries[i]);
}

static void foreign_rehash(entry *entries) {
  volatile gyre_word *words = (gyre_word *)entries;
  words[1] = GYRE_RECORD(entries[0]).bits;
  words[0] = 0;
}

int main(void) {
  static const gyre_traced_type type = {"table", trace};
  foreign_table *table = gyre_alloc_traced(&type, sizeof *table);
  entry *entries = calloc(2, sizeof *entries);
  long *number = GYRE_NEW(long);
  *number = 42;
  gyre_before_object_write(table);
  *(gyre_word *)entries = (uintptr_t)number;
  table->entries = entries;
  gyre_after_object_write(table);
  gyre_collect();

#include SAMPLE

  gyre_collect();
  assert(!GYRE_LOAD(table->entries[0]) && *GYRE_LOAD(table->entries[1]) == 42);
}
