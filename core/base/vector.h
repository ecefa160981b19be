// A growing array on the kernel's memory. The collector cannot use malloc: a thread that it has
// stopped may hold malloc's lock.

#ifndef GYRE_CORE_BASE_VECTOR_H_
#define GYRE_CORE_BASE_VECTOR_H_

#include "core/base/base.h"

typedef struct {
  void *items;
  size_t count;
  size_t mapped_bytes;
} gyre_vector;

// Makes room for `bytes` in all, and returns whether it could. The items may move.
bool gyre_vector_reserve(gyre_vector *vector, size_t bytes);
// Gives back the memory beyond the first `bytes`, but keeps the room.
void gyre_vector_trim(gyre_vector *vector, size_t bytes);
void gyre_vector_free(gyre_vector *vector);

#define VECTOR_AT(vector, T, index) (((T *)(vector)->items)[index])

// Returns whether there was room.
#define VECTOR_PUSH(vector, T, ...)                                    \
  ((((vector)->count + 1) * sizeof(T) <= (vector)->mapped_bytes ||     \
    gyre_vector_reserve(vector, ((vector)->count + 1) * sizeof(T))) && \
   (VECTOR_AT(vector, T, (vector)->count++) = (__VA_ARGS__), true))

#endif  // GYRE_CORE_BASE_VECTOR_H_
