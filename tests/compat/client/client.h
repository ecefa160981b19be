// A program that is written for libgc. Each case runs in a process of its own.

#ifndef GYRE_TESTS_COMPAT_CLIENT_CLIENT_H_
#define GYRE_TESTS_COMPAT_CLIENT_CLIENT_H_

#define GC_THREADS
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <gc/gc_typed.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

#define CASE(name)                                                                     \
  static void name(void);                                                              \
  __attribute__((constructor)) static void add_##name(void) { add_case(#name, name); } \
  static void name(void)

[[noreturn]] void fail(const char *file, int line, const char *condition);
void add_case(const char *name, void (*run)(void));

// A stale pointer may keep a few of many dead objects.
enum { MANY = 200, MOST = MANY * 3 / 4 };

// Collects, and overwrites what was freed.
void collect(void);

// A new object, whose death `dead_count` will count.
void *new_watched(void);
int dead_count(void);
void forget_watched(void);

#endif  // GYRE_TESTS_COMPAT_CLIENT_CLIENT_H_
