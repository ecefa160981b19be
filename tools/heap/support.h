// Memory, tables and text. The tool runs one command and exits, so little is ever freed.

#ifndef GYRE_TOOLS_HEAP_SUPPORT_H_
#define GYRE_TOOLS_HEAP_SUPPORT_H_

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr uint32_t NONE = UINT32_MAX;
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Prints the message, and exits with status 1.
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char *format, ...);

// Zeroed.
void *allocate(size_t count, size_t size);
#define NEW(T, count) ((T *)allocate(count, sizeof(T)))

#define LIST(T)             \
  struct {                  \
    T *at;                  \
    size_t count, capacity; \
  }
void *grow(void *items, size_t *capacity, size_t size);
#define APPEND(list, ...)                                                        \
  do {                                                                           \
    if ((list).count == (list).capacity)                                         \
      (list).at = grow((list).at, &(list).capacity, sizeof(typeof(*(list).at))); \
    (list).at[(list).count] = (__VA_ARGS__);                                     \
    (list).count++;                                                              \
  } while (0)

// Numbers the distinct keys that it is given, from 0. All zero is empty.
typedef struct {
  uint64_t words[3];
} key;

typedef struct {
  LIST(key) keys;
  uint32_t *slots;  // One more than a key's number, or 0.
  size_t capacity;
} numbering;

uint32_t number_of(numbering *self, key wanted);

// The one copy of this text, so that equal texts have equal addresses.
const char *intern(const char *text);

// These return interned text.
__attribute__((format(printf, 1, 2))) const char *format(const char *pattern, ...);

// With \xNN for each byte that is no part of a printable UTF-8 character.
const char *printable(const void *bytes, size_t count);
const char *printable_text(const char *text);

const char *count_text(uint64_t count);
const char *size_text(uint64_t bytes);

// Such as "1 object" or "1,200 objects".
const char *counted(uint64_t count, const char *noun);

// The numbers below `count`, with those of the greatest weights first.
uint32_t *heaviest_first(const int64_t *weights, size_t count);

#endif  // GYRE_TOOLS_HEAP_SUPPORT_H_
