// Loops that tempt a compiler to keep only an address outside the array. Each collects in its
// first round, and then goes on reading.

#include "tests/promises/sole_pointer.h"

enum { LENGTH = 64, FAR = 100000 };

// Volatile, so that the loops are compiled for any bounds.
static volatile long length = LENGTH, far = FAR;
static long rounds;

static __attribute__((noinline)) void visit(long element, long expected) {
  CHECK_EQUAL(element, expected);
  if (!rounds++) test_collect();
}

static __attribute__((noinline)) void visit_at(long index, long element) {
  __asm__ __volatile__("" : : "r"(index));
  visit(element, FILLED_LONG);
}

#define NEW_LONGS ((long *)sole_pointer(LENGTH * sizeof(long), 0))
#define LOOP static __attribute__((noinline)) void

LOOP from_an_offset(long low, long high) {
  long *array = NEW_LONGS;
  for (long y = low; y < high; y++) visit_at(y, array[y - low]);
}

LOOP from_a_constant_offset(void) {
  long *array = NEW_LONGS;
  for (long y = FAR; y < FAR + LENGTH; y++) visit_at(y, array[y - FAR]);
}

LOOP round_a_ring(long first, long count) {
  long *array = NEW_LONGS;
  for (long y = first; y < first + count; y++) visit_at(y, array[(y - first) % LENGTH]);
}

LOOP mirrored(long low, long high) {
  long *array = NEW_LONGS;
  for (long y = low; y < high; y++) visit_at(y, array[high - 1 - y]);
}

LOOP over_two_arrays(long count) {
  long *first = NEW_LONGS, *second = NEW_LONGS;
  for (long *end = first + count; first < end;) visit(*first++, *second++);
}

LOOP over_a_window(long low, long high, long width) {
  long *array = NEW_LONGS;
  for (long y = low; y < high; y++) {
    for (long x = low; x < high; x++) visit_at(x, array[(y - low) * width + x - low]);
  }
}

LOOP by_columns(long width) {
  long *array = NEW_LONGS;
  for (long x = 0; x < width; x++) {
    for (long y = 0; y < width; y++) visit(array[y * width + x], FILLED_LONG);
  }
}

LOOP down_over_longs(long count) {
  long *array = NEW_LONGS;
  for (long y = count - 1; y >= 0; y--) visit(array[y], FILLED_LONG);
}

LOOP down_over_bytes(long count) {
  char *array = sole_pointer(LENGTH, 0);
  while (count--) visit(array[count], FILLING);
}

#define CHECK_LOOP(call)         \
  do {                           \
    rounds = 0;                  \
    test_scrub_stack();          \
    call;                        \
    CHECK_EQUAL(rounds, LENGTH); \
  } while (0)

CASE(Loop, WithAnOffsetIndexKeepsItsArray, CONCURRENT | VERIFIED) {
  CHECK_LOOP(from_an_offset(far, far + length));
  CHECK_LOOP(from_a_constant_offset());
  CHECK_LOOP(round_a_ring(far, length));
  CHECK_LOOP(mirrored(far, far + length));
}

CASE(Loop, WithSeveralIndicesKeepsItsArrays, CONCURRENT | VERIFIED) {
  CHECK_LOOP(over_two_arrays(length));
  CHECK_LOOP(over_a_window(far, far + length / 8, length / 8));
  CHECK_LOOP(by_columns(length / 8));
}

// clang for aarch64 keeps only the address of the element before the first.
CASE(Loop, CountingDownKeepsItsArray, CONCURRENT | VERIFIED) {
  CHECK_LOOP(down_over_longs(length));
  CHECK_LOOP(down_over_bytes(length));
}
