// Reading memory that its owner may be unmapping.

#ifndef GYRE_CORE_BASE_GUARDED_H_
#define GYRE_CORE_BASE_GUARDED_H_

#include <ucontext.h>

#include "core/base/base.h"

// Copies `count` words, and returns false if that faulted. A handler may call it.
bool gyre_try_read(uintptr_t *to, const void *from, size_t count);

// For the fault handler. Does not return if the fault was gyre_try_read's.
void gyre_recover_from_guarded_read(const ucontext_t *context, uintptr_t address);

#endif  // GYRE_CORE_BASE_GUARDED_H_
