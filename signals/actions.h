// The program's signal handlers, which run by way of Gyre's.

#ifndef GYRE_SIGNALS_ACTIONS_H_
#define GYRE_SIGNALS_ACTIONS_H_

#include <signal.h>

#include "core/base/base.h"

// A fault with SIGSEGV blocked kills the process, so it is never really blocked. This signal, which
// Linux does not use, is blocked in its place: the kernel and siglongjmp then keep track of what
// the program believes.
constexpr int SEGV_PROXY = SIGSTKFLT;

// Turns a mask of the program's into one that lets Gyre's signals through, and back.
void gyre_mask_for_kernel(sigset_t *mask);
void gyre_mask_for_program(sigset_t *mask);

// The first of those, on a copy. Returns the copy, or NULL if `mask` is.
const sigset_t *gyre_filter_mask(const sigset_t *mask, sigset_t *copy);

// Whether Gyre's handler still gets SIGSEGV. It does unless sigaction's wrapper was bypassed.
bool gyre_handles_faults(void);

// Does nothing, before a fault that is not Gyre's goes to the program. tools/gdb stops on it.
void gyre_on_program_fault(void *address);

#endif  // GYRE_SIGNALS_ACTIONS_H_
