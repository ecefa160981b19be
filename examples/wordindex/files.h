// Finding the files to index.

#ifndef GYRE_EXAMPLES_WORDINDEX_FILES_H_
#define GYRE_EXAMPLES_WORDINDEX_FILES_H_

#include <gyre/gyre.h>

typedef struct source_file {
  GYRE_FIELD(struct posting) postings;  // Used by the index.
  enum { TEXT, BINARY, UNREADABLE, KIND_COUNT } kind;
  char path[];
} source_file;
GYRE_LAYOUT(source_file, postings);

// Finds the regular files at or under `root`, without following the symbolic links in it, and
// returns how many there are. Warns of what it cannot read, and exits if that is `root`.
size_t find_files(const char *root);

source_file *file_at(size_t number);

#endif  // GYRE_EXAMPLES_WORDINDEX_FILES_H_
