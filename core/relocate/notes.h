// What points into the candidates. An ambiguous word pins its block, which is needed for
// correctness. A field is noted so that it can be healed soon after its object moves; one that is
// missed costs a fault at most.

#ifndef GYRE_CORE_RELOCATE_NOTES_H_
#define GYRE_CORE_RELOCATE_NOTES_H_

#include "core/threads/policy.h"

// Some thread has allocated an object that can pin another.
extern bool gyre_heap_has_pinning_objects;

// For a barrier: `word` is going into `slot`.
void gyre_note_store(gyre_thread *thread, const gyre_slot *slot, uintptr_t word);
void gyre_flush_notes(gyre_thread *thread);

// The rest is for the compactor.

// Goes through the roots and all global objects. Notes past `max_bytes` of them are dropped.
void gyre_take_notes(size_t max_bytes);

// Files what the barriers have noted with the rest.
void gyre_gather_notes(void);

// Several chunks' may be healed at once.
void gyre_heal_noted(const gyre_chunk *chunk);

// Heals the roots, and all global objects too if a note was dropped.
void gyre_heal_unnoted(void);

// No barrier may still be noting.
void gyre_forget_notes(void);

#endif  // GYRE_CORE_RELOCATE_NOTES_H_
