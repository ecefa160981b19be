// Allocation and writing with no layouts and no barriers, for any conservative collector. The
// binding that includes this defines NEW_SCANNED(bytes) and set_raw.

#ifndef GYRE_EXAMPLES_SCHEME_PLAIN_WRITES_H_
#define GYRE_EXAMPLES_SCHEME_PLAIN_WRITES_H_

#include <string.h>

#define LAYOUT(T, ...) struct T##_has_no_layout
#define NEW(T) ((T *)NEW_SCANNED(sizeof(T)))
#define NEW_WITH_SLOTS(T, member, count) ((T *)NEW_SCANNED(sizeof(T) + (count) * sizeof(slot)))

INLINE slot *new_slots(size_t count) { return NEW_SCANNED(count * sizeof(slot)); }
INLINE void set(slot *at, value v) { set_raw(at, v); }

INLINE void copy_slots(slot *to, slot *from, size_t count) {
  memmove((void *)to, from, count * sizeof(slot));
}

INLINE void fill_slots(slot *to, value v, size_t count) {
  for (size_t i = 0; i < count; i++) set(&to[i], v);
}

INLINE void before_foreign_write(void *object) { (void)object; }
INLINE void after_foreign_write(void *object) { (void)object; }

#endif  // GYRE_EXAMPLES_SCHEME_PLAIN_WRITES_H_
