// The counts of retained objects.

#ifndef GYRE_CORE_ROOTS_RETAINED_H_
#define GYRE_CORE_ROOTS_RETAINED_H_

#include "core/heap/object.h"

// Adds -1, 0 or 1, unless that would go below zero, and returns the count before; or SIZE_MAX, if
// there was no memory for a new count.
size_t gyre_change_retain_count(uintptr_t object, int change);

// Visits each object as an ambiguous word, since it may not move.
void gyre_visit_retained(gyre_slot_fn *visit, void *state);

#endif  // GYRE_CORE_ROOTS_RETAINED_H_
