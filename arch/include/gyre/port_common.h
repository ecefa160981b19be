// The contract of <gyre/port.h>, and what all ports share. Include that header, not this one.

#ifndef GYRE_PORT_COMMON_H_
#define GYRE_PORT_COMMON_H_

#include <stdint.h>

#define GYRE_PORT_INLINE static inline __attribute__((__always_inline__, __unused__))

// The ring's size. It is aligned to twice this, so clearing one bit of a cursor wraps it.
#define GYRE_PORT_RING_BYTES 1024

// The address of this thread's gyre_this_context, an initial-exec thread-local variable. The
// compiler may reuse the result, but not across a call, during which a fibre can change threads.
// Only asm names the variable, so its definition needs the `used` attribute to survive LTO.
GYRE_PORT_INLINE void *gyre_port_context(void);

// Stores `field` at `cursor`, and returns the next cursor. If the store faults, the handler may
// replace the cursor's register.
GYRE_PORT_INLINE void *gyre_port_log(void *cursor, const void *field);

// Reads the byte at `ref`, by an instruction that compilers do not emit. If that faults, the
// handler may replace the register, and the new value is returned.
GYRE_PORT_INLINE void *gyre_port_use(void *ref);

// Memory of this type is an input of the asm that reads the thread pointer, which never touches
// it. As far as the compiler knows, a call may change it and a store of another type may not. Its
// address is the context's offset, which is in a register anyway.
struct gyre_port_thread_identity {
  int16_t gyre_unused;
};
#define GYRE_PORT_UNTIL_NEXT_CALL(offset) "m"(*(offset))

GYRE_PORT_INLINE void *gyre_port_wrap_cursor(uintptr_t cursor) {
  return (void *)(cursor & ~(uintptr_t)GYRE_PORT_RING_BYTES);
}

// Spares the caller a second null test of what an asm has just read through.
GYRE_PORT_INLINE void *gyre_port_not_null(void *ref) {
  if (!ref) __builtin_unreachable();
  return ref;
}

#endif  // GYRE_PORT_COMMON_H_
