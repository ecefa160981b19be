// The inverted index that all threads share: for each word, the files that hold it.

#ifndef GYRE_EXAMPLES_WORDINDEX_INDEX_H_
#define GYRE_EXAMPLES_WORDINDEX_INDEX_H_

#include "examples/wordindex/files.h"
#include "examples/wordindex/table.h"

// One word in one file.
typedef struct posting {
  GYRE_FIELD(term) word;
  GYRE_FIELD(struct posting) previous, next;  // Of the same word.
  GYRE_FIELD(struct posting) next_in_file;
  size_t count;
} posting;
GYRE_LAYOUT(posting, word, previous, next, next_in_file);

typedef struct {
  const char *word;  // It points into a term, and so keeps that alive and in place.
  size_t occurrences, files;
} usage;

void index_create(void);

// Any thread may call these, but only one at a time for each file.
void index_add(source_file *file, const table *words);
void index_drop(source_file *file);

// Any thread may call this at any time.
usage index_query(const char *word);

// Only while the index does not change. Fills in up to `room` of the commonest words, in order,
// and returns how many different words there are.
size_t index_rank(usage *commonest, size_t room);

#endif  // GYRE_EXAMPLES_WORDINDEX_INDEX_H_
