// The read barrier's inline sequences for x86_64. <gyre/port_common.h> says what they do.
// Each is in both dialects, for programs that are built with -masm=intel.

#ifndef GYRE_PORT_H_
#define GYRE_PORT_H_

#include <gyre/port_common.h>

GYRE_PORT_INLINE void *gyre_port_context(void) {
  struct gyre_port_thread_identity *offset;
  uintptr_t thread;
  __asm__("{movq gyre_this_context@gottpoff(%%rip), %0|mov %0, gyre_this_context@gottpoff[rip]}"
          : "=r"(offset));
  __asm__("{movq %%fs:0, %0|mov %0, fs:0}" : "=r"(thread) : GYRE_PORT_UNTIL_NEXT_CALL(offset));
  return (void *)(thread + (uintptr_t)offset);
}

GYRE_PORT_INLINE void *gyre_port_log(void *cursor, const void *field) {
  // Early clobber: were `field` to share the register, patching the cursor would change it.
  __asm__ __volatile__("{movq %1, (%0)|mov [%0], %1}" : "+&r"(cursor) : "r"(field));
  return gyre_port_wrap_cursor((uintptr_t)cursor + 8);
}

GYRE_PORT_INLINE void *gyre_port_use(void *ref) {
  __asm__ __volatile__("{testb $0, (%0)|test byte ptr [%0], 0}" : "+r"(ref) : : "cc");
  return gyre_port_not_null(ref);
}

#endif  // GYRE_PORT_H_
