// The stacks of suspended fibres. They are roots that belong to no thread, so the collector reads
// them beside the program, and no pause grows with their number.

#ifndef GYRE_CORE_ROOTS_FIBRES_H_
#define GYRE_CORE_ROOTS_FIBRES_H_

#include "core/heap/object.h"
#include "core/threads/thread.h"

// Returns whether there was memory for it.
bool gyre_list_fibre(gyre_fibre *fibre);
void gyre_unlist_fibre(gyre_fibre *fibre);

// Puts it among those that may refer to young objects.
void gyre_remember_fibre(gyre_fibre *fibre);

// For the thread that is suspending its fibre, under AddressSanitizer.
void gyre_update_fake_frames(const gyre_thread *thread);

// These visit each word that may be a reference, as an ambiguous slot.
void gyre_visit_fibre(const gyre_fibre *fibre, gyre_slot_fn *visit, void *state);
void gyre_visit_fibres(gyre_slot_fn *visit, void *state);

// With the world stopped.
void gyre_for_each_fibre(void (*visit)(void *state, const gyre_fibre *fibre), void *state);

// With the world stopped. It forgets them.
void gyre_visit_remembered_fibres(gyre_slot_fn *visit, void *state);

#endif  // GYRE_CORE_ROOTS_FIBRES_H_
