#include "core/mark/shade.h"

#include "core/mark/work.h"

// Only what marking will change may count as work, or a busy program could keep it from ending.
static bool needs_marking(uintptr_t granule) {
  if (is_marked(granule)) return false;
  uintptr_t object = side_at(granule) & GYRE_SIDE_START ? granule : gyre_find_object(granule);
  return object && !is_local(object) && !is_marked(object);
}

void gyre_flush_shaded(gyre_thread *thread) {
  gyre_buffer *buffer = &thread->shaded;
  size_t kept = 0;
  for (size_t i = 0; i < buffer->count; i++) {
    if (needs_marking(buffer->items[i])) buffer->items[kept++] = buffer->items[i];
  }
  gyre_put_work(buffer->items, kept);
  buffer->count = 0;
}
