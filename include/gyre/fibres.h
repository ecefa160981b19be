// Fibres: stacks that the program switches between, and may move between threads.

#ifndef GYRE_FIBRES_H_
#define GYRE_FIBRES_H_

#include <gyre/context.h>

GYRE_BEGIN_DECLARATIONS

typedef struct gyre_fibre gyre_fibre;

// Registers a stack before it is first switched to. Gyre itself may need 32 KiB of it.
GYRE_API gyre_fibre *gyre_add_fibre(void *stack, size_t bytes);

// The fibre must not be running. Its stack may be freed afterwards.
GYRE_API void gyre_remove_fibre(gyre_fibre *fibre);

// Calls `swap(argument)`, which must switch to `to` and do nothing else, as with swapcontext. NULL
// is this thread's own stack. Returns when some thread switches back. A fibre ends this way too.
GYRE_API void gyre_switch_fibre(gyre_fibre *to, void (*swap)(void *), void *argument);

// The first thing that a new fibre does.
GYRE_API void gyre_begin_fibre(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_FIBRES_H_
