// The read barrier's inline sequences for riscv64. <gyre/port_common.h> says what they do.

#ifndef GYRE_PORT_H_
#define GYRE_PORT_H_

#include <gyre/port_common.h>

GYRE_PORT_INLINE void *gyre_port_context(void) {
  struct gyre_port_thread_identity *offset;
  void *context;
  __asm__("la.tls.ie %0, gyre_this_context" : "=r"(offset));
  __asm__("add %0, %1, tp" : "=r"(context) : "r"(offset), GYRE_PORT_UNTIL_NEXT_CALL(offset));
  return context;
}

GYRE_PORT_INLINE void *gyre_port_log(void *cursor, const void *field) {
  // Early clobber: were `field` to share the register, patching the cursor would change it.
  __asm__ __volatile__("sd %1, 0(%0)" : "+&r"(cursor) : "r"(field));
  return gyre_port_wrap_cursor((uintptr_t)cursor + 8);
}

GYRE_PORT_INLINE void *gyre_port_use(void *ref) {
  // Newer versions of clang turn a discarded volatile read into `lbu zero`, but not `lb zero`.
  __asm__ __volatile__("lb zero, 0(%0)" : "+r"(ref));
  return gyre_port_not_null(ref);
}

#endif  // GYRE_PORT_H_
