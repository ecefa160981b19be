// Marking work that any tracer may take. An item is a granule in an object to mark, or, with
// WORK_SLICE, the place from which a large object is still to be scanned. What does not fit goes in
// a bitmap, so adding work never fails and takes bounded memory. A handshake may call all of it.

#ifndef GYRE_CORE_MARK_WORK_H_
#define GYRE_CORE_MARK_WORK_H_

#include "core/heap/heap.h"

constexpr uintptr_t WORK_SLICE = 1;
constexpr uintptr_t WORK_UNUSUAL = 2;  // A hint: the quick way has been tried on it.

void gyre_create_work_pool(void);
void gyre_put_work(const uintptr_t *items, size_t count);

// Returns how many items it gave. Unless that is 0, the caller is busy until gyre_finish_work. The
// program's threads get none unless assists are allowed.
size_t gyre_take_work(uintptr_t *items, size_t most, bool is_assist);
void gyre_finish_work(void);
void gyre_allow_assists(bool allowed);

// Whether somebody has found the pool empty since work was last put in it.
bool gyre_work_is_wanted(void);

// Whether there is no work, and nobody is busy.
bool gyre_work_is_done(void);

// Changes whenever work is put.
uint64_t gyre_work_version(void);

// Drops what barriers put after marking had ended, and gives back the pool's memory.
void gyre_reset_work(void);

#endif  // GYRE_CORE_MARK_WORK_H_
