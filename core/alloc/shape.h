// What a new object is made of, and the side bytes that say so.

#ifndef GYRE_CORE_ALLOC_SHAPE_H_
#define GYRE_CORE_ALLOC_SHAPE_H_

#include "core/heap/object.h"

// The members left zero add nothing.
typedef struct {
  size_t bytes;  // Padding included. SIZE_MAX if the size has overflowed.
  size_t alignment;
  const gyre_layout *layout;  // From the start, `repeats` times.
  size_t repeats;
  gyre_field_run tail;
  uint8_t special;  // SIDE_AMBIGUOUS, SIDE_TRACED or SIDE_EPHEMERON, in place of the above.
  const gyre_traced_type *type;
} gyre_shape;

bool gyre_has_references(const gyre_shape *shape);

// Whether the object's words may keep others in place.
GYRE_INLINE bool can_pin(const gyre_shape *shape) {
  return shape->special == SIDE_AMBIGUOUS || shape->special == SIDE_TRACED;
}

// Writes `granules` side bytes. The first is always local, and the others if `local`. The first has
// START from its first write on, since a neighbour's end is found by it.
void gyre_describe(const gyre_shape *shape, uint8_t *side, size_t granules, bool local);

#endif  // GYRE_CORE_ALLOC_SHAPE_H_
