// The object that a public call was given.

#ifndef GYRE_CORE_LIFE_LOOKUP_H_
#define GYRE_CORE_LIFE_LOOKUP_H_

#include "core/threads/policy.h"

// The object that `pointer` is in, or 0. The thread is inside Gyre.
GYRE_INLINE uintptr_t object_at(const void *pointer) {
  return in_heap((uintptr_t)pointer) ? gyre_find_object((uintptr_t)pointer) : 0;
}

// The same, with a warning that names `call` if there is none.
uintptr_t gyre_expect_object(gyre_thread *thread, const void *pointer, const char *call);

// An object is going where the barriers do not see it: into a table, or as a hash.
void gyre_let_escape(gyre_thread *thread, uintptr_t object);

#endif  // GYRE_CORE_LIFE_LOOKUP_H_
