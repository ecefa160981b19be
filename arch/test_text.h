// String helpers for the ports' readers of disassembly. Every list ends with NULL.

#ifndef GYRE_ARCH_TEST_TEXT_H_
#define GYRE_ARCH_TEST_TEXT_H_

#include <ctype.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool starts_with_any(const char *text, const char *const *prefixes) {
  while (*prefixes && !starts_with(text, *prefixes)) prefixes++;
  return *prefixes != nullptr;
}

// The position in `words` of the whole word that begins `text`, or -1.
static inline int find_word(const char *text, const char *const *words) {
  for (int i = 0; words[i]; i++) {
    if (starts_with(text, words[i]) && !isalnum(text[strlen(words[i])])) return i;
  }
  return -1;
}

#endif  // GYRE_ARCH_TEST_TEXT_H_
