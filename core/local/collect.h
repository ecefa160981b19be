// Collecting young objects: survivors are promoted where they are, and the rest are freed.

#ifndef GYRE_CORE_LOCAL_COLLECT_H_
#define GYRE_CORE_LOCAL_COLLECT_H_

#include "core/local/promote.h"

// Collects the nursery of a stopped thread, whose own roots are all that can reach it. With
// `shades`, those roots are shaded too. A handshake may call it.
void gyre_collect_stopped_nursery(gyre_thread *thread, bool shades);

// The same for the calling thread, which holds nothing.
void gyre_collect_own_nursery(gyre_thread *thread);

// For a thread that has used up its budget, and holds nothing. Unlike a collection that the program
// asks for, this may promote the garbage too; see wholesale.h.
void gyre_end_round(gyre_thread *thread);

// For the roots of a thread that is at no barrier. A large buffer that they point to stays local
// for a few collections, since a loop tends to hold its last buffer while it allocates the next.
void gyre_promote_or_spare(void *promotion, uintptr_t address);

#endif  // GYRE_CORE_LOCAL_COLLECT_H_
