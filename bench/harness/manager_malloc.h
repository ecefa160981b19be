#ifndef GYRE_BENCH_HARNESS_MANAGER_MALLOC_H_
#define GYRE_BENCH_HARNESS_MANAGER_MALLOC_H_

#include "bench/harness/plain_fields.h"

#ifdef BENCH_MIMALLOC
#include <mimalloc.h>
#define NEW_BYTES mi_malloc
#define GROW_BYTES(object, old_bytes, bytes) mi_realloc(object, bytes)
#define FREE mi_free
#define TRIM() mi_collect(true)
#else
#include <malloc.h>
#define NEW_BYTES malloc
#define GROW_BYTES(object, old_bytes, bytes) realloc(object, bytes)
#define FREE free
#define TRIM() malloc_trim(0)
#endif

#define FREES_BY_HAND true
#define CREATE_THREAD pthread_create

// Not calloc, which is slower for small objects: the compiler drops the zeros that the caller
// overwrites. The build's -fno-builtin-malloc keeps it from making a calloc of this.
static inline void *new_zeroed(size_t zeroed, size_t bytes) {
  return memset(NEW_BYTES(bytes), 0, zeroed);
}

#endif  // GYRE_BENCH_HARNESS_MANAGER_MALLOC_H_
