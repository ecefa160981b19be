// Counting the words of a file.
//
// A word is a run of letters, digits and underscores, in lower case. Runs that start with a digit,
// or are longer than MAX_WORD_BYTES, are left out. Text is UTF-8, or UTF-16 if a byte-order mark
// says so; a byte that is not UTF-8 is read as Latin-1. A file with a NUL character is binary.
// Text is not normalised, so a letter with a combining accent differs from its composed form.

#ifndef GYRE_EXAMPLES_WORDINDEX_WORDS_H_
#define GYRE_EXAMPLES_WORDINDEX_WORDS_H_

#include "examples/wordindex/table.h"

enum { MAX_WORD_BYTES = 255 };

// Needs a UTF-8 locale. Returns NULL for a binary file, with errno 0, and for an error.
table *count_words(const char *path);

#endif  // GYRE_EXAMPLES_WORDINDEX_WORDS_H_
