// The pages that objects have left. Their addresses stay protected, with their forwarding, until a
// whole mark has met no reference to them.

#ifndef GYRE_CORE_RELOCATE_OLD_PAGES_H_
#define GYRE_CORE_RELOCATE_OLD_PAGES_H_

#include "core/heap/heap.h"

// Whether another batch may be protected: each range is a mapping, of which a process has few.
bool gyre_can_protect(void);

// Moves the memory of a run of whole pages to the alias area, at the place of the batch's
// `position`th chunk, and protects its addresses. If the kernel refuses, nothing has changed.
bool gyre_protect_run(gyre_chunk *chunk, uint64_t run, size_t position);

// Declares that a chunk's blocks are evacuated. Their forwarding is ready.
void gyre_evacuate(gyre_chunk *chunk, uint64_t blocks);

// All of these blocks are copied. Their memory goes back to the kernel with gyre_drop_alias.
void gyre_erase_evacuated(gyre_chunk *chunk, uint64_t blocks);
void gyre_drop_alias(void);

// Gives their pages back. It takes the place of those two where nothing was protected.
void gyre_discard_blocks(gyre_chunk *chunk, uint64_t blocks);

// Around a mark: the second frees the addresses that nobody has followed since the first.
void gyre_watch_old_addresses(void);
void gyre_release_old_addresses(void);

// For a stopped world, in which nothing was protected and every reference has been healed.
void gyre_free_evacuated(void);

#endif  // GYRE_CORE_RELOCATE_OLD_PAGES_H_
