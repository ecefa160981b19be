// The program and its libraries.

#ifndef GYRE_CORE_ROOTS_MODULES_H_
#define GYRE_CORE_ROOTS_MODULES_H_

#include "core/threads/thread_locals.h"

// Runs `call` while no library can be unmapped. A stopped thread may hold the loader's lock, so
// whoever will need this with the world stopped takes it before. It nests.
void gyre_with_modules_locked(void (*call)(void *), void *argument);

// Whether one starts there, even if dlopen has not finished with it. The lock keeps the answer
// true.
bool gyre_module_is_listed_at(uintptr_t begin);

// Calls `visit` on the writable data of each.
void gyre_visit_static_data(gyre_range_fn *visit, void *state);

// The same for the program alone. It takes no lock.
void gyre_visit_program_data(gyre_range_fn *visit, void *state);

#endif  // GYRE_CORE_ROOTS_MODULES_H_
