// Fields for the managers that have no barriers.

#ifndef GYRE_BENCH_HARNESS_PLAIN_FIELDS_H_
#define GYRE_BENCH_HARNESS_PLAIN_FIELDS_H_

#include <stddef.h>
#include <string.h>

#define FIELD(T) typeof(typeof(T) *)
#define LAYOUT(...) static_assert(true, "")
#define LOAD_FIELD(field) (field)
#define STORE_FIELD(field, value) ((void)((field) = (value)))
#define COPY_FIELDS(to, from, count) memmove(to, from, (count) * sizeof *(to))

// `new_zeroed(zeroed, bytes)` is an object that may hold references, with its start cleared.
#define NEW_ZEROED_(T, bytes) ((T *)new_zeroed(bytes, bytes))
#define NEW(T) NEW_ZEROED_(T, sizeof(T))
#define NEW_FLEX(T, bytes) ((T *)new_zeroed(sizeof(T), sizeof(T) + (bytes)))
#define NEW_FIELDS(F, count) NEW_ZEROED_(F, (count) * sizeof(F))
#define NEW_WITH_FIELDS(T, member, count) \
  NEW_ZEROED_(T, offsetof(T, member) + (count) * sizeof(void *))
#define GROW_FIELDS(F, array, old_count, count) \
  ((F *)GROW_BYTES(array, (old_count) * sizeof(F), (count) * sizeof(F)))

#endif  // GYRE_BENCH_HARNESS_PLAIN_FIELDS_H_
