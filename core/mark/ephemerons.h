// Ephemerons whose keys are not marked yet wait in a table, so that each is looked at a fixed
// number of times however they are chained. One thread does all of this.

#ifndef GYRE_CORE_MARK_EPHEMERONS_H_
#define GYRE_CORE_MARK_EPHEMERONS_H_

#include "core/heap/object.h"

// Traces the value now if the key is marked, and otherwise when it is.
void gyre_consider_ephemeron(gyre_word *ephemeron, gyre_slot_fn *trace, void *state);
void gyre_consider_marked_ephemerons(gyre_slot_fn *trace, void *state);

// `key` has just been marked.
void gyre_wake_ephemerons(uintptr_t key, gyre_slot_fn *trace, void *state);

void gyre_forget_ephemerons(void);

#endif  // GYRE_CORE_MARK_EPHEMERONS_H_
