// The public allocation calls, each of which gives its object a shape.

#include <stdckdint.h>

#include "core/alloc/allocate.h"
#include "core/alloc/short.h"
#include "core/threads/plan.h"

// Objects touch, so an array gets one byte more: a pointer past its end must still be its own.
static size_t padded(size_t header, size_t count, size_t element) {
  size_t bytes;
  bool overflows =
      ckd_mul(&bytes, count, element) || ckd_add(&bytes, bytes, header) || bytes >= PTRDIFF_MAX;
  return overflows ? SIZE_MAX : bytes + 1;
}

GYRE_INLINE void *allocate_declared(size_t bytes, uint64_t kinds) {
  return allocate_short(bytes, sides_for_kinds(kinds));
}

GYRE_INLINE bool is_short(const gyre_layout *layout, size_t bytes) {
  return bytes <= GYRE_MAX_INLINE_SIZE &&
         (!layout ||
          (layout->alignment <= GRANULE && (layout->first_kinds || !layout->runs[0].count)));
}

// GYRE_LAYOUT has checked its own.
static const gyre_layout *checked(const gyre_layout *layout) {
  if (!layout || layout->first_kinds) return layout;
  bool valid = layout->runs && !(layout->alignment & (layout->alignment - 1));
  for (const gyre_field_run *run = layout->runs; valid && run->count; run++) {
    valid = run->offset % sizeof(gyre_word) == 0 && layout->size % sizeof(gyre_word) == 0 &&
            run->offset < layout->size &&
            run->count <= (layout->size - run->offset) / sizeof(gyre_word) &&
            run->kind >= GYRE_KIND_STRONG && run->kind <= GYRE_KIND_WEAK;
  }
  if (!valid)
    gyre_fatal("the layout of %s has a field that is misaligned or outside it", layout->name);
  return layout;
}

static NOINLINE void *allocate_layout(const gyre_layout *layout, size_t repeats, size_t bytes) {
  return gyre_allocate(
      &(gyre_shape){bytes, layout->alignment, checked(layout), repeats, .tail = {}});
}

void *gyre_alloc_slow(const gyre_layout *layout) {
  size_t bytes = max_size(layout->size, 1);
  void *object = is_short(layout, bytes) ? allocate_declared(bytes, layout->first_kinds) : nullptr;
  return object ? object : allocate_layout(layout, 1, bytes);
}

void *gyre_alloc_flex(const gyre_layout *layout, size_t extra) {
  size_t bytes = padded(layout->size, extra, 1);
  void *object = is_short(layout, bytes) ? allocate_declared(bytes, layout->first_kinds) : nullptr;
  return object ? object : allocate_layout(layout, 1, bytes);
}

void *gyre_alloc_array(const gyre_layout *layout, size_t count) {
  size_t bytes = padded(0, count, layout->size);
  void *object = nullptr;
  if (is_short(layout, bytes)) {
    uint64_t kinds = 0;
    for (size_t i = 0; layout->first_kinds && i < count; i++) {
      kinds |= layout->first_kinds << i * layout->size / 4;
    }
    object = allocate_declared(bytes, kinds);
  }
  return object ? object : allocate_layout(layout, count, bytes);
}

static NOINLINE void *allocate_fields(const gyre_layout *header, size_t offset,
                                      gyre_field_kind kind, size_t count) {
  size_t bytes = max_size(padded(offset, count, sizeof(gyre_word)), header ? header->size : 0);
  return gyre_allocate(&(gyre_shape){bytes, header ? header->alignment : 0, checked(header), 1,
                                     .tail = {offset, count, kind}});
}

void *gyre_alloc_fields(const gyre_layout *header, size_t offset, gyre_field_kind kind,
                        size_t count) {
  size_t first = offset / sizeof(gyre_word);
  size_t bytes = max_size((first + count) * sizeof(gyre_word) + 1, header ? header->size : 0);
  void *object = nullptr;
  if (LIKELY((offset | count) < GYRE_MAX_INLINE_SIZE && is_short(header, bytes))) {
    short_sides sides = sides_for_kinds(header ? header->first_kinds : 0);
    object = allocate_short(bytes, with_fields(sides, first, first + count, kind));
  }
  return LIKELY(object) ? object : allocate_fields(header, offset, kind, count);
}

static NOINLINE void *allocate_unlike_layouts(size_t bytes, int special) {
  return gyre_allocate(&(gyre_shape){.bytes = padded(0, bytes, 1), .special = special});
}

void *gyre_alloc_bytes(size_t bytes) {
  void *object = bytes < GYRE_MAX_INLINE_SIZE ? allocate_declared(bytes + 1, 0) : nullptr;
  return LIKELY(object) ? object : allocate_unlike_layouts(bytes, 0);
}

void *gyre_alloc_aligned(size_t alignment, size_t bytes) {
  if (!alignment || alignment & (alignment - 1)) {
    gyre_fatal("gyre_alloc_aligned: %zu is not a power of two", alignment);
  }
  return gyre_allocate(&(gyre_shape){.bytes = padded(0, bytes, 1), .alignment = alignment});
}

void *gyre_alloc_conservative(size_t bytes) {
  const uint64_t sides = (SIDE_AMBIGUOUS | GYRE_SIDE_ALL_QUIET) * EACH_BYTE;
  // Only where nothing moves does the collector not need to hear of such an object.
  bool quick = bytes < GYRE_MAX_INLINE_SIZE && gyre_this_context.ready && !gyre_heap.local_bit;
  void *object = quick ? allocate_short(bytes + 1, (short_sides){sides, sides}) : nullptr;
  return LIKELY(object) ? object : allocate_unlike_layouts(bytes, SIDE_AMBIGUOUS);
}

void *gyre_alloc_traced(const gyre_traced_type *type, size_t bytes) {
  if (!type || !type->trace) gyre_fatal("gyre_alloc_traced was given no trace callback");
  size_t with_trailer = padded(2 * GRANULE - 1, bytes, 1);
  if (with_trailer != SIZE_MAX) with_trailer = align_down(with_trailer - 1, GRANULE);
  return gyre_allocate(&(gyre_shape){.bytes = with_trailer, .special = SIDE_TRACED, .type = type});
}

size_t gyre_get_side_bytes(const gyre_layout *layout,
                           uint8_t side[GYRE_MAX_INLINE_SIZE / GYRE_GRANULE]) {
  if (!layout->size || layout->size > GYRE_MAX_INLINE_SIZE || layout->alignment > GRANULE) return 0;
  size_t granules = align_up(layout->size, GRANULE) / GRANULE;
  gyre_describe(&(gyre_shape){.layout = checked(layout), .repeats = 1}, side, granules, true);
  return granules;
}
