// Registered ranges of roots.

#ifndef GYRE_CORE_ROOTS_RANGES_H_
#define GYRE_CORE_ROOTS_RANGES_H_

#include "core/heap/object.h"

typedef struct {
  gyre_word *begin, *end;
  gyre_slot_kind kind;
} gyre_root_range;

// Ranges may not overlap. Returns whether there was memory for it.
bool gyre_add_range(gyre_root_range range);

// Takes `count` words off the end of the range at `begin`, and drops it if none is left.
void gyre_shorten_range(gyre_word *begin, size_t count);

// The range that holds a word; its kind is SLOT_DATA if there is none.
gyre_root_range gyre_range_at(const gyre_word *word);

void gyre_visit_ranges(gyre_slot_fn *visit, void *state);

// Visits one word if it is in a range, which stays registered meanwhile. Unless `waits`, it does
// nothing when the ranges are in use, and the fault handler may call it.
void gyre_visit_word_in_range(gyre_word *word, bool waits, gyre_slot_fn *visit, void *state);

#endif  // GYRE_CORE_ROOTS_RANGES_H_
