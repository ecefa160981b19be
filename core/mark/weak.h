// Weak slots, and the moment at which marking ends.
//
// A weak read can bring an unmarked object back at any time, so the end must be one atomic step
// that such a read either precedes or follows. The collector says CLOSING before its last round of
// handshakes; a read that finds an unmarked object then says OPEN again, and the collector's
// compare-and-swap to CLOSED fails.

#ifndef GYRE_CORE_MARK_WEAK_H_
#define GYRE_CORE_MARK_WEAK_H_

#include "core/heap/object.h"
#include "core/threads/thread.h"

void gyre_open_marking(void);
void gyre_propose_end_of_marking(void);

// Returns whether no weak read has objected. If so, unmarked objects now read as NULL.
bool gyre_try_to_end_marking(void);

// Clears every weak slot of the roots and of marked objects whose object is dead.
void gyre_clear_weak_slots(void);

// No weak slot that the program can reach refers to a dead object now.
void gyre_end_weak_filtering(void);

// Takes a slot of any kind.
void gyre_clear_if_dead(void *unused, gyre_word *slot, gyre_slot_kind kind);

// Visits the weak slots and ephemerons of the blocks in which this cycle has marked some.
void gyre_visit_weak_blocks(gyre_slot_fn *visit, void *state);

// The word in a weak slot or a key, or 0 if its object is dead. The thread is inside Gyre.
uintptr_t gyre_read_weak_slot(gyre_thread *thread, const gyre_word *slot);

#endif  // GYRE_CORE_MARK_WEAK_H_
