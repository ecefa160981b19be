// What each barrier mechanism costs in a loop that does nothing else, with no marking under way.
// The plain load and store show the loop's own cost.

#include <gyre/gyre.h>
#include <string.h>

#include "bench/micro/timing.h"

enum { FIELDS = 8, SHORT_COPY = 1000, LONG_COPY = 100000, COPIED_PER_OPERATION = 16 };

typedef GYRE_FIELD(long) field;

typedef struct {
  field fields[FIELDS];
  GYRE_WEAK_FIELD(long) weak[FIELDS];
} object;
GYRE_LAYOUT(object, fields, weak);

static field roots[FIELDS];

static void write_raw(field *to, const long *value) {
  *(volatile gyre_word *)to = (uintptr_t)value;
}

static void write_field(field *to, const long *value) {
  GYRE_BEFORE_FIELD_WRITE(*to);
  write_raw(to, value);
  GYRE_AFTER_FIELD_WRITE(*to);
}

static inline void write_object(object *to, long i, const long *value) {
  gyre_before_object_write(to);
  write_raw(&to->fields[i % FIELDS], value);
  gyre_after_object_write(to);
}

static inline void write_slice(object *to, long i, const long *value) {
  GYRE_BEFORE_SLICE_WRITE(to->fields, FIELDS);
  write_raw(&to->fields[i % FIELDS], value);
  GYRE_AFTER_SLICE_WRITE(to->fields, FIELDS);
}

#define TIME_WRITES(age, to, value, count)                                               \
  TIME_EACH("store_" age, count, GYRE_STORE((to)->fields[i % FIELDS], value));           \
  TIME_EACH("compare_and_swap_" age, count,                                              \
            GYRE_COMPARE_AND_SWAP((to)->fields[i % FIELDS], value, value));              \
  TIME_EACH("field_logging_" age, count, write_field(&(to)->fields[i % FIELDS], value)); \
  TIME_EACH("object_logging_" age, count, write_object(to, i, value));                   \
  TIME_EACH("slice_logging_" age, count, write_slice(to, i, value))

static void time_writes(object *old, long *value, long count) {
  object *young = GYRE_NEW(object);
  TIME_WRITES("young", young, value, count);
  TIME_WRITES("old", old, value, count);
  TIME_EACH("store_root", count, GYRE_STORE(roots[i % FIELDS], value));
  TIME_EACH("plain_store", count, write_raw(&young->fields[i % FIELDS], value));
}

static void time_reads(object *from, long count) {
  TIME_EACH("plain_load", count, CONSUME(*(gyre_word *)&from->fields[i % FIELDS]));
  TIME_EACH("record", count, CONSUME(GYRE_RECORD(from->fields[i % FIELDS]).bits));
  TIME_EACH("record_and_use", count, CONSUME(GYRE_LOAD(from->fields[i % FIELDS])));
  TIME_EACH("weak_read", count, CONSUME(GYRE_LOAD(from->weak[i % FIELDS])));
}

static double time_copies(field *to, const field *from, long length, long copies, bool raw) {
  uint64_t start = now_ns();
  for (long i = 0; i < copies; i++) {
    raw ? (void)memmove((void *)to, from, length * sizeof *to) : GYRE_COPY_FIELDS(to, from, length);
    CONSUME(to);
  }
  return (double)(now_ns() - start) / copies;
}

// Between two old arrays of distinct old objects.
static uint64_t compare_copies(long length, long count) {
  field *from = gyre_retain(GYRE_NEW_FIELDS(field, length));
  field *to = gyre_retain(GYRE_NEW_FIELDS(field, length));
  for (long i = 0; i < length; i++) GYRE_STORE(from[i], GYRE_NEW(long));
  *GYRE_LOAD(from[length - 1]) = length;
  gyre_collect();
  GYRE_COPY_FIELDS(to, from, length);  // From here on, memmove changes nothing.
  long copies = count * COPIED_PER_OPERATION / length + 1;
  double plain = time_copies(to, from, length, copies, true);
  double logged = time_copies(to, from, length, copies, false);
  char name[64];
  snprintf(name, sizeof name, "copy_%ld_ns", length);
  report(name, logged);
  snprintf(name, sizeof name, "copy_%ld_over_memmove", length);
  report(name, logged / plain);
  return *GYRE_LOAD(to[length - 1]);
}

static uint64_t barriers(long count, [[maybe_unused]] int threads) {
  object *old = gyre_retain(GYRE_NEW(object));
  long *value = gyre_retain(GYRE_NEW(long));
  *value = count;
  for (int i = 0; i < FIELDS; i++) GYRE_STORE(old->weak[i], value);
  gyre_collect();
  time_writes(old, value, count);
  time_reads(old, count);
  uint64_t sum = *GYRE_LOAD(old->fields[0]) + *GYRE_LOAD(old->weak[0]) + *GYRE_LOAD(roots[0]);
  sum = mix(sum, compare_copies(SHORT_COPY, count));
  return mix(sum, compare_copies(LONG_COPY, count));
}

WORKLOAD(barriers, .name = "barriers", .part = "micro", .unit = "operations",
         .sizes = {10000, 0, 4000000})
