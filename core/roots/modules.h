// The program and its libraries.

#ifndef GYRE_CORE_ROOTS_MODULES_H_
#define GYRE_CORE_ROOTS_MODULES_H_

#include "core/threads/thread_locals.h"

// Runs `call` while no library can be unmapped. A stopped thread may hold the loader's lock, so
// whoever will need this with the world stopped takes it before. It nests.
void gyre_with_modules_locked(void (*call)(void *), void *argument);

// Calls `visit` on the writable data of each.
void gyre_visit_static_data(gyre_range_fn *visit, void *state);

// The same for the program alone. It takes no lock.
void gyre_visit_program_data(gyre_range_fn *visit, void *state);

#endif  // GYRE_CORE_ROOTS_MODULES_H_
