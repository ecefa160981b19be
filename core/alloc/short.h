// The inline allocation's steps, for an object whose size and kinds are known only at run time.
// Sizes vary, so there is no branch on them.

#ifndef GYRE_CORE_ALLOC_SHORT_H_
#define GYRE_CORE_ALLOC_SHORT_H_

#include "core/local/holes.h"

enum { SHORT_GRANULES = GYRE_MAX_INLINE_SIZE / GYRE_GRANULE };

// The side bytes of a short object.
typedef uint64_t __attribute__((vector_size(SHORT_GRANULES))) short_sides;

// All ones in the first `count` bytes.
GYRE_INLINE short_sides first_granules(size_t count) {
  static const uint64_t ramp[4] = {UINT64_MAX, UINT64_MAX};
  short_sides mask;
  memcpy(&mask, (const char *)ramp + SHORT_GRANULES - count, sizeof mask);
  return mask;
}

// The bits that hold the kinds of the first `count` words.
GYRE_INLINE short_sides first_words(size_t count) {
  return first_granules(count / 2) | (first_granules((count + 1) / 2) & 3 * EACH_BYTE);
}

GYRE_INLINE short_sides sides_for_kinds(uint64_t kinds) {
  const uint64_t no_fields = gyre_side_pattern(0);
  return (short_sides){kinds ? gyre_side_pattern((uint32_t)kinds) : no_fields,
                       kinds >> 32 ? gyre_side_pattern(kinds >> 32) : no_fields};
}

// Makes the words in [first, end) fields.
GYRE_INLINE short_sides with_fields(short_sides sides, size_t first, size_t end,
                                    gyre_field_kind kind) {
  short_sides kinds = first_words(end) & ~first_words(first) & kind * 5 * EACH_BYTE;
  return sides | kinds | ((kinds + 0x7f * EACH_BYTE) & GYRE_SIDE_QUIET * EACH_BYTE);
}

// For the end of a hole. NULL if the next is in another block.
void *gyre_allocate_short_exactly(size_t granules, short_sides sides);

// If the hole has room for any short object, all the side bytes can be written; those past the
// object stay 0.
GYRE_INLINE void *allocate_short(size_t bytes, short_sides sides) {
  gyre_context *context = &gyre_this_context;
  uintptr_t object = (uintptr_t)context->bump;
  size_t granules = (bytes + GRANULE - 1) / GRANULE;
  sides |= (short_sides){GYRE_SIDE_START};
  if (UNLIKELY(object + GYRE_MAX_INLINE_SIZE > (uintptr_t)context->limit)) {
    return gyre_allocate_short_exactly(granules, sides);
  }
  typedef volatile short_sides __attribute__((may_alias, aligned(1))) unaligned;
  *(unaligned *)(context->side_bias + object / GRANULE) = sides & first_granules(granules);
  return gyre_commit_allocation(context, object, object + granules * GRANULE);
}

#endif  // GYRE_CORE_ALLOC_SHORT_H_
