// Cases that run under the default settings, and may start processes of their own.

#ifndef GYRE_TESTS_PROCESS_SCENARIO_H_
#define GYRE_TESTS_PROCESS_SCENARIO_H_

#include <sys/types.h>

#include "tests/api/cases.h"
#include "tests/support/support.h"

#define SCENARIO(suite, name) CASE(suite, name, INHERITED_PLAN)

#define MIB ((size_t)1 << 20)

GYRE_BEGIN_DECLARATIONS

// Ends the scenario as skipped, if it runs under QEMU.
void skip_if_emulated(const char *reason);
bool is_emulated(void);

// The same under AddressSanitizer.
void skip_under_asan(const char *reason);

// Runs `body` in a child that exits when it returns. The second gives a child's exit code, or minus
// the signal that killed it.
pid_t start_child(void (*body)(void));
int await_child(pid_t child);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_PROCESS_SCENARIO_H_
