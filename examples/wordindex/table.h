// A hash table of words, for one thread at a time.

#ifndef GYRE_EXAMPLES_WORDINDEX_TABLE_H_
#define GYRE_EXAMPLES_WORDINDEX_TABLE_H_

#include <gyre/gyre.h>

typedef GYRE_FIELD(struct term) term_field;

typedef struct term {
  term_field next;                      // In its bucket.
  GYRE_FIELD(struct posting) postings;  // Used by the index.
  size_t count;                         // Used by the table of one file.
  char text[];
} term;
GYRE_LAYOUT(term, next, postings);

typedef struct table {
  GYRE_FIELD(term_field) buckets;
  size_t bucket_count, term_count;
} table;
GYRE_LAYOUT(table, buckets);

uint64_t hash_text(const char *text);

table *table_new(void);
term *table_find(const table *self, const char *text);
term *table_find_or_add(table *self, const char *text);
void table_remove(table *self, const term *entry);

// The term after `previous`, or the first if that is NULL. Returns NULL after the last.
term *table_next(const table *self, const term *previous);

#endif  // GYRE_EXAMPLES_WORDINDEX_TABLE_H_
