// Barriers for many fields at once, and for writes that Gyre does not make itself.
//
// Between a "before" and its "after", the thread may use the read barrier and write the logged
// fields, a whole word at a time, in any way it likes. It must not allocate, block, jump away or
// call Gyre otherwise, and no other thread may use those fields: collection waits for it.

#ifndef GYRE_BULK_H_
#define GYRE_BULK_H_

#include <gyre/ref.h>

// These take the address of a first field, and need not know the object. Ranges may overlap.
#define GYRE_COPY_FIELDS(to, from, count) \
  gyre_copy_fields(to, 1 ? (from) : (to), count, GYRE_KIND_OF_(*(to)))
#define GYRE_FILL_FIELDS(to, ref, count) gyre_fill_fields(to, ref, count, GYRE_KIND_OF_(*(to)))
#define GYRE_CLEAR_FIELDS(to, count) GYRE_FILL_FIELDS(to, gyre_ref_from_bits(0), count)

#define GYRE_BEFORE_FIELD_WRITE(field) gyre_before_field_write(&(field), GYRE_KIND_OF_(field))
#define GYRE_AFTER_FIELD_WRITE(field) gyre_after_field_write(&(field), GYRE_KIND_OF_(field))
#define GYRE_BEFORE_SLICE_WRITE(first, count) \
  gyre_before_slice_write(first, count, GYRE_KIND_OF_(*(first)))
#define GYRE_AFTER_SLICE_WRITE(first, count) \
  gyre_after_slice_write(first, count, GYRE_KIND_OF_(*(first)))

GYRE_BEGIN_DECLARATIONS

GYRE_API void gyre_copy_fields(void *to, const void *from, size_t count, gyre_field_kind kind);
GYRE_API void gyre_fill_fields(void *to, gyre_ref ref, size_t count, gyre_field_kind kind);

typedef enum gyre_moment { GYRE_BEFORE, GYRE_AFTER } gyre_moment;
GYRE_API void gyre_log_slice(void *first, size_t count, gyre_field_kind kind, gyre_moment moment);
GYRE_API void gyre_log_object(void *object, gyre_moment moment);
GYRE_API void gyre_report_unpaired_after(void) __attribute__((noreturn));

// One granule speaks for a whole object only while that is local.
enum { GYRE_SIDE_ALL_QUIET = GYRE_SIDE_LOCAL | GYRE_SIDE_QUIET };

GYRE_INLINE bool gyre_open_write(const void *first, unsigned quiet_bits) {
  gyre_hold_handshakes(gyre_get_context());
  return gyre_side_has(gyre_get_context(), first, quiet_bits);
}

GYRE_INLINE bool gyre_close_write(const void *first, unsigned quiet_bits) {
  if (GYRE_UNLIKELY(!gyre_get_context()->holds)) gyre_report_unpaired_after();
  return gyre_side_has(gyre_get_context(), first, quiet_bits);
}

GYRE_INLINE void gyre_before_field_write(void *field, gyre_field_kind kind) {
  if (!gyre_open_write(field, GYRE_SIDE_QUIET)) gyre_log_slice(field, 1, kind, GYRE_BEFORE);
}

GYRE_INLINE void gyre_after_field_write(void *field, gyre_field_kind kind) {
  if (!gyre_close_write(field, GYRE_SIDE_QUIET)) gyre_log_slice(field, 1, kind, GYRE_AFTER);
  gyre_allow_handshakes(gyre_get_context());
}

// A slice lies in one object, or outside the heap.
GYRE_INLINE void gyre_before_slice_write(void *first, size_t count, gyre_field_kind kind) {
  if (!gyre_open_write(first, GYRE_SIDE_ALL_QUIET)) gyre_log_slice(first, count, kind, GYRE_BEFORE);
}

GYRE_INLINE void gyre_after_slice_write(void *first, size_t count, gyre_field_kind kind) {
  if (!gyre_close_write(first, GYRE_SIDE_ALL_QUIET)) gyre_log_slice(first, count, kind, GYRE_AFTER);
  gyre_allow_handshakes(gyre_get_context());
}

// These cover every reference that the object holds. A trace callback does not run on the object
// between them, so the memory that it owns may be rearranged there.
GYRE_INLINE void gyre_before_object_write(void *object) {
  if (!gyre_open_write(object, GYRE_SIDE_ALL_QUIET)) gyre_log_object(object, GYRE_BEFORE);
}

GYRE_INLINE void gyre_after_object_write(void *object) {
  if (!gyre_close_write(object, GYRE_SIDE_ALL_QUIET)) gyre_log_object(object, GYRE_AFTER);
  gyre_allow_handshakes(gyre_get_context());
}

GYRE_END_DECLARATIONS

#endif  // GYRE_BULK_H_
