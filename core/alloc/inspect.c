#include <gyre/runtime.h>

#include "core/life/lookup.h"

bool gyre_inspect(const void *pointer, gyre_object_info *info) {
  uintptr_t object = object_at(pointer);
  if (!object) return false;
  uint8_t side = side_at(object);
  *info = (gyre_object_info){.start = (void *)object,
                             .bytes = gyre_object_size(object),
                             .conservative = has_shape(side, SIDE_AMBIGUOUS)};
  if (has_shape(side, SIDE_TRACED)) {
    info->type = gyre_trailer_of(object)->type;
    info->bytes -= GRANULE;
  }
  return true;
}
