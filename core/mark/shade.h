// How a thread of the program tells the marker of an object. A handshake may call these.

#ifndef GYRE_CORE_MARK_SHADE_H_
#define GYRE_CORE_MARK_SHADE_H_

#include "core/heap/forwarding.h"
#include "core/threads/thread.h"

// Hands over what the thread has shaded and is still unmarked.
void gyre_flush_shaded(gyre_thread *thread);

// Takes any heap address, also an old one.
GYRE_INLINE void gyre_shade(gyre_thread *thread, uintptr_t address) {
  if (gyre_old_addresses_in_use && !(address = gyre_follow(address))) return;
  gyre_buffer *buffer = &thread->shaded;
  __builtin_prefetch(bitmap_word(BITMAP_MARKS, address));
  buffer->items[buffer->count++] = align_down(address, GRANULE);
  if (buffer->count == BUFFER_CAPACITY) gyre_flush_shaded(thread);
}

#endif  // GYRE_CORE_MARK_SHADE_H_
