// The slice mechanism, and the bulk operations on it.

#ifndef GYRE_BARRIERS_SLICE_H_
#define GYRE_BARRIERS_SLICE_H_

#include "barriers/slot.h"

// Handshakes get through between pieces of this many fields.
enum { PIECE = 2048 };

// Offers the policies `count` incoming words at once. Returns whether none need see them one by
// one.
bool gyre_is_covered(gyre_thread *thread, const gyre_slot *first, size_t count, const void *source);

// Shows the policies `count` words from `slot` on, as leaving or as coming in.
void gyre_log_words(gyre_thread *thread, gyre_slot slot, size_t count, gyre_moment moment,
                    gyre_site site);

#endif  // GYRE_BARRIERS_SLICE_H_
