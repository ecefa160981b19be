#include "core/base/vector.h"

#include <errno.h>
#include <sys/mman.h>

#include "core/base/os.h"

// The kernel refuses to move a mapping somewhat before it refuses a new one.
static void *grow(const gyre_vector *vector, size_t bytes) {
  int saved_errno = errno;  // A barrier may be growing it.
  void *items = mremap(vector->items, vector->mapped_bytes, bytes, MREMAP_MAYMOVE);
  if (items != MAP_FAILED) return items;
  errno = saved_errno;
  if (!(items = gyre_map(bytes))) return nullptr;
  memcpy(items, vector->items, vector->mapped_bytes);
  munmap(vector->items, vector->mapped_bytes);
  return items;
}

bool gyre_vector_reserve(gyre_vector *vector, size_t bytes) {
  if (bytes <= vector->mapped_bytes) return true;
  bytes = align_up(max_size(bytes, 2 * vector->mapped_bytes), gyre_page_size());
  void *items = vector->items ? grow(vector, bytes) : gyre_map(bytes);
  if (!items) return false;
  vector->items = items;
  vector->mapped_bytes = bytes;
  return true;
}

void gyre_vector_trim(gyre_vector *vector, size_t bytes) {
  if (bytes < vector->mapped_bytes)
    gyre_discard((uintptr_t)vector->items + bytes, vector->mapped_bytes - bytes);
}

void gyre_vector_free(gyre_vector *vector) {
  if (vector->items) munmap(vector->items, vector->mapped_bytes);
  *vector = (gyre_vector){};
}
