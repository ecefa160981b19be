#include "core/alloc/short.h"

// Stores that overlap, and for fewer than four bytes some that go nowhere.
GYRE_INLINE void write_exactly(uint8_t *to, const uint8_t *from, size_t count) {
  STORE_RELAXED(to, *from);
  STORE_RELAXED(to + count / 2, from[count / 2]);
  STORE_RELAXED(to + count - 1, from[count - 1]);
  uint32_t nowhere, four;
  uintptr_t is_long = -(uintptr_t)(count >= sizeof four);
  uintptr_t target = ((uintptr_t)to & is_long) | ((uintptr_t)&nowhere & ~is_long);
  size_t last = (count - sizeof four) & is_long;
#pragma GCC unroll 4
  for (size_t wanted = 0; wanted < SHORT_GRANULES; wanted += sizeof four) {
    size_t offset = min_size(wanted, last);
    memcpy(&four, from + offset, sizeof four);
    gyre_write_side(target + offset, four, sizeof four);
  }
}

GYRE_INLINE bool has_room(const gyre_context *context, size_t bytes) {
  return (uintptr_t)context->bump + bytes <= (uintptr_t)context->limit;
}

void *gyre_allocate_short_exactly(size_t granules, short_sides sides) {
  gyre_context *context = &gyre_this_context;
  size_t bytes = granules * GRANULE;
  if (!has_room(context, bytes)) {
    next_hole_in_block(enter_gyre(), true, bytes);
    leave_gyre();
    if (!has_room(context, bytes)) return nullptr;  // Also if the warning hook has taken it.
  }
  uintptr_t object = (uintptr_t)context->bump;
  write_exactly((uint8_t *)(context->side_bias + object / GRANULE), (uint8_t *)&sides, granules);
  return gyre_commit_allocation(context, object, object + bytes);
}
