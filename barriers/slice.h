// The slice mechanism, and the bulk operations on it.

#ifndef GYRE_BARRIERS_SLICE_H_
#define GYRE_BARRIERS_SLICE_H_

#include "barriers/slot.h"

// Handshakes get through between pieces of this many fields.
enum { PIECE = 2048 };

// Shows the policies `count` words from `slot` on, as leaving or as coming in.
void gyre_log_words(gyre_thread *thread, gyre_slot slot, size_t count, gyre_moment moment,
                    gyre_site site);

#endif  // GYRE_BARRIERS_SLICE_H_
