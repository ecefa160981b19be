// The read barrier's inline sequences for aarch64. <gyre/port_common.h> says what they do.

#ifndef GYRE_PORT_H_
#define GYRE_PORT_H_

#include <gyre/port_common.h>

GYRE_PORT_INLINE void *gyre_port_context(void) {
  struct gyre_port_thread_identity *offset;
  uintptr_t thread;
  __asm__(
      "adrp %0, :gottprel:gyre_this_context\n\t"
      "ldr %0, [%0, #:gottprel_lo12:gyre_this_context]"
      : "=r"(offset));
  __asm__("mrs %0, tpidr_el0" : "=r"(thread) : GYRE_PORT_UNTIL_NEXT_CALL(offset));
  return (void *)(thread + (uintptr_t)offset);
}

GYRE_PORT_INLINE void *gyre_port_log(void *cursor, const void *field) {
  // Early clobber: with write-back, the two registers must differ.
  __asm__ __volatile__("str %1, [%0], #8" : "+&r"(cursor) : "r"(field));
  return gyre_port_wrap_cursor((uintptr_t)cursor);
}

GYRE_PORT_INLINE void *gyre_port_use(void *ref) {
  // clang turns a discarded volatile read into `ldrb wzr`; no compiler sign-extends one.
  __asm__ __volatile__("ldrsb xzr, [%0]" : "+r"(ref));
  return gyre_port_not_null(ref);
}

#endif  // GYRE_PORT_H_
