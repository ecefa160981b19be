// How a thread of the program tells the marker of an object. A handshake may call these.

#ifndef GYRE_CORE_MARK_SHADE_H_
#define GYRE_CORE_MARK_SHADE_H_

#include "core/threads/thread.h"

// Takes any heap address, also an old one.
void gyre_shade(gyre_thread *thread, uintptr_t address);

// Hands over what the thread has shaded and is still unmarked.
void gyre_flush_shaded(gyre_thread *thread);

#endif  // GYRE_CORE_MARK_SHADE_H_
