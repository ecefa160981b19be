// The one tracer, which every plan marks with. It never enters a local object, and takes any word
// in any slot: one that points into an object marks it, and one that points at none is ignored.

#ifndef GYRE_CORE_MARK_TRACER_H_
#define GYRE_CORE_MARK_TRACER_H_

#include "core/heap/object.h"

// What the cycle has marked so far, counting twice what two tracers met at once.
typedef struct {
  size_t bytes;
  size_t work;  // About one for each object and each granule that was read.
} gyre_marked_totals;

void gyre_begin_tracing(void);
gyre_marked_totals gyre_marked(void);

// Calls `source(visit, state)`, and shades the slots that it visits. Returns their size in bytes.
size_t gyre_shade_slots(void (*source)(gyre_slot_fn *visit, void *state));

// Marks until no work is left, on up to `threads` threads, and with the values of ephemerons whose
// keys are marked.
void gyre_drain(unsigned threads);

// Lets a thread of the program mark until `deadline`. Returns whether there was work for it.
bool gyre_assist(uint64_t deadline);

// Whether an assist has met the cycle's first ephemeron since the last drain.
bool gyre_has_unconsidered_ephemerons(void);

// For the rest of the cycle, what is marked is dead but kept, and its weak slots are cleared at
// once.
void gyre_begin_condemning(void);

#endif  // GYRE_CORE_MARK_TRACER_H_
