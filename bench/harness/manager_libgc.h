#ifndef GYRE_BENCH_HARNESS_MANAGER_LIBGC_H_
#define GYRE_BENCH_HARNESS_MANAGER_LIBGC_H_

#define GC_THREADS
#include <gc.h>

#include "bench/harness/plain_fields.h"

#define NEW_BYTES GC_MALLOC_ATOMIC
#define GROW_BYTES(object, old_bytes, bytes) GC_REALLOC(object, bytes)  // It keeps the kind.
#define FREE(object) ((void)(object))
#define FREES_BY_HAND false
#define CREATE_THREAD GC_pthread_create

static inline void *new_zeroed([[maybe_unused]] size_t zeroed, size_t bytes) {
  return GC_MALLOC(bytes);
}

#endif  // GYRE_BENCH_HARNESS_MANAGER_LIBGC_H_
