// Allocation. Every object is zeroed, and aligned to 16 bytes or to its type's alignment. None of
// these returns NULL unless the program's out-of-memory handler returns.

#ifndef GYRE_ALLOC_H_
#define GYRE_ALLOC_H_

#include <gyre/layout.h>

#define GYRE_NEW(T) ((T *)gyre_alloc(GYRE_LAYOUT_OF(T)))

// `count` Ts in one object.
#define GYRE_NEW_ARRAY(T, count) ((T *)gyre_alloc_array(GYRE_LAYOUT_OF(T), count))

// A T followed by `bytes` of pointer-free data.
#define GYRE_NEW_FLEX(T, bytes) ((T *)gyre_alloc_flex(GYRE_LAYOUT_OF(T), bytes))

// The same as gyre_alloc_bytes, but inline for a small constant.
#define GYRE_NEW_BYTES(bytes) gyre_alloc_bytes_inline(bytes)

// An array of `count` fields. F is gyre_tagged_field, or a typedef of a field type.
#define GYRE_NEW_FIELDS(F, count) ((F *)gyre_alloc_fields(NULL, 0, GYRE_KIND_OF_(*(F *)0), count))

// A T whose last member, a flexible array of fields that its layout leaves out, has `count` of
// them.
#define GYRE_NEW_WITH_FIELDS(T, member, count)                    \
  ((T *)gyre_alloc_fields(GYRE_LAYOUT_OF(T), offsetof(T, member), \
                          GYRE_KIND_OF_(GYRE_FIRST_OF_(((T *)0)->member)), count))

// A new array of `count` Ts that starts with as many of the `old_count` at `array` as fit, and is
// zero beyond them. The old array stays valid, and may be NULL.
#define GYRE_RESIZE_ARRAY(T, array, old_count, count) \
  ((T *)gyre_resize_array(GYRE_LAYOUT_OF(T), 1 ? (array) : (T *)0, old_count, count))

// The same for an array from GYRE_NEW_FIELDS.
#define GYRE_RESIZE_FIELDS(F, array, old_count, count) \
  ((F *)gyre_resize_fields(GYRE_KIND_OF_(*(F *)0), 1 ? (array) : (F *)0, old_count, count))

GYRE_BEGIN_DECLARATIONS

// Never scanned.
GYRE_API void *gyre_alloc_bytes(size_t bytes);

// Never scanned, and aligned to a power of two. Above 16, the object never moves.
GYRE_API void *gyre_alloc_aligned(size_t alignment, size_t bytes);

// Any word may point at or into an object, and pins it. Write references with the barriers.
GYRE_API void *gyre_alloc_conservative(size_t bytes);

// Like GYRE_RESIZE_ARRAY, for those two kinds.
GYRE_API void *gyre_resize_bytes(const void *object, size_t old_bytes, size_t bytes);
GYRE_API void *gyre_resize_conservative(const void *object, size_t old_bytes, size_t bytes);

// A shape that no layout describes. `trace` must call gyre_visit_* for each reference that the
// object holds, in it or in memory that it owns, and do nothing else: it runs on any thread, also
// in a signal handler, and also on the object while it is still all zero. Write to the
// memory that it owns under the object barrier.
typedef struct gyre_visitor gyre_visitor;
typedef struct gyre_traced_type {
  const char *name;
  void (*trace)(void *object, gyre_visitor *visitor);
} gyre_traced_type;

// `type` must outlive the object.
GYRE_API void *gyre_alloc_traced(const gyre_traced_type *type, size_t bytes);

// A strong or tagged field, which is read through the read barrier. Its object may move.
#define GYRE_VISIT(visitor, field) gyre_visit_field(visitor, &(field), GYRE_KIND_OF_(field))
GYRE_API void gyre_visit_field(gyre_visitor *visitor, void *field, gyre_field_kind kind);

// A word that code reads with no barrier: a pointer, a tagged value or neither. It pins its object.
GYRE_API void gyre_visit_pinned(gyre_visitor *visitor, const void *word_address);

// What the macros call.
GYRE_API void *gyre_alloc_slow(const gyre_layout *layout);
GYRE_API void *gyre_alloc_array(const gyre_layout *layout, size_t count);
GYRE_API void *gyre_alloc_flex(const gyre_layout *layout, size_t bytes);
GYRE_API void *gyre_alloc_fields(const gyre_layout *header, size_t offset, gyre_field_kind kind,
                                 size_t count);
GYRE_API void *gyre_resize_array(const gyre_layout *layout, const void *array, size_t old_count,
                                 size_t count);
GYRE_API void *gyre_resize_fields(gyre_field_kind kind, const void *array, size_t old_count,
                                  size_t count);

// The side bytes of a new object's first eight granules, given the kinds of their words.
GYRE_INLINE uint64_t gyre_side_pattern(uint32_t kinds) {
  const uint64_t each_byte = UINT64_MAX / 0xff;
  uint64_t spread = kinds;
  spread = (spread | spread << 16) & 0x0000ffff0000ffff;
  spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
  spread = (spread | spread << 4) & GYRE_SIDE_KINDS * each_byte;
  // Granules with no field are not quiet, so that a store to one is reported.
  uint64_t quiet = (spread + 0x7f * each_byte) & GYRE_SIDE_QUIET * each_byte;
  return spread | quiet | (GYRE_SIDE_DECLARED | GYRE_SIDE_LOCAL) * each_byte;
}

// Writes the first `count` bytes of `pattern`: 1 to 8 of them.
GYRE_INLINE void gyre_write_side(uintptr_t side, uint64_t pattern, size_t count) {
  typedef volatile uint64_t __attribute__((may_alias, aligned(1))) gyre_eight;
  typedef volatile uint32_t __attribute__((may_alias, aligned(1))) gyre_four;
  typedef volatile uint16_t __attribute__((may_alias, aligned(1))) gyre_two;
  if (count & 8) *(gyre_eight *)side = pattern;
  if (count & 4) *(gyre_four *)side = (uint32_t)pattern;
  if (count & 2) *(gyre_two *)(side + (count & 4)) = (uint16_t)(pattern >> 8 * (count & 4));
  if (count & 1) *(volatile uint8_t *)(side + (count & 6)) = (uint8_t)(pattern >> 8 * (count & 6));
}

// Ends an allocation whose side bytes are written. Until `bump` passes the object, a handshake
// leaves it alone; from then on, the asm has made sure that a register holds its address.
GYRE_INLINE void *gyre_commit_allocation(gyre_context *context, uintptr_t object, uintptr_t end) {
  __asm__ __volatile__("" : "+r"(object));
  context->bump = (char *)end;
  return gyre_port_not_null((void *)object);
}

enum { GYRE_MAX_INLINE_SIZE = 256 };

// Makes an object at the bump pointer, or returns NULL if there is no room for it.
GYRE_INLINE void *gyre_bump(size_t bytes, uint64_t kinds) {
  gyre_context *context = gyre_get_context();
  size_t granules = (bytes + GYRE_GRANULE - 1) / GYRE_GRANULE;
  uintptr_t object = (uintptr_t)context->bump, end = object + granules * GYRE_GRANULE;
  if (GYRE_UNLIKELY(end > (uintptr_t)context->limit)) return NULL;
  uintptr_t side = context->side_bias + (object >> GYRE_GRANULE_SHIFT);
  gyre_write_side(side, gyre_side_pattern((uint32_t)kinds) | GYRE_SIDE_START,
                  granules < 8 ? granules : 8);
  if (granules > 8)
    gyre_write_side(side + 8, gyre_side_pattern((uint32_t)(kinds >> 32)), granules - 8);
  return gyre_commit_allocation(context, object, end);
}

// One object of a layout. Inline, if the layout is a constant.
GYRE_INLINE void *gyre_alloc(const gyre_layout *layout) {
  if (__builtin_constant_p(layout->first_kinds) && layout->size - 1 < GYRE_MAX_INLINE_SIZE &&
      layout->alignment <= GYRE_GRANULE && (layout->first_kinds || !layout->runs[0].count)) {
    void *object = gyre_bump(layout->size, layout->first_kinds);
    if (GYRE_LIKELY(object)) return object;
  }
  return gyre_alloc_slow(layout);
}

// The extra byte keeps a pointer past the end inside the object.
GYRE_INLINE void *gyre_alloc_bytes_inline(size_t bytes) {
  if (__builtin_constant_p(bytes) && bytes < GYRE_MAX_INLINE_SIZE) {
    void *object = gyre_bump(bytes + 1, 0);
    if (GYRE_LIKELY(object)) return object;
  }
  return gyre_alloc_bytes(bytes);
}

GYRE_END_DECLARATIONS

#endif  // GYRE_ALLOC_H_
