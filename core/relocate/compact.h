// Compaction, for the collector. The heap is swept, and no mark is under way.

#ifndef GYRE_CORE_RELOCATE_COMPACT_H_
#define GYRE_CORE_RELOCATE_COMPACT_H_

#include "core/heap/object.h"
#include "core/relocate/candidates.h"

// Beside the program, batch by batch, until it is done or `*interrupted` is set. With NULL
// there, somebody is waiting for all of it to be done.
void gyre_compact_concurrently(gyre_selection selection, unsigned threads, const bool *interrupted);

// With the world stopped and no local object left. `other_slots` visits any further slots to heal.
void gyre_compact_in_pause(gyre_selection selection,
                           void (*other_slots)(gyre_slot_fn *visit, void *state));

#endif  // GYRE_CORE_RELOCATE_COMPACT_H_
