// Tests written in C, each of which runs in a process of its own where Gyre has yet to start.

#ifndef GYRE_TESTS_PROCESS_SCENARIO_H_
#define GYRE_TESTS_PROCESS_SCENARIO_H_

#include <sys/types.h>

#include "tests/support/support.h"

#define SCENARIO(suite, name)                                           \
  static void suite##_##name(void);                                     \
  __attribute__((constructor)) static void add_##suite##_##name(void) { \
    add_scenario(#suite, #name, suite##_##name);                        \
  }                                                                     \
  static void suite##_##name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail_scenario(__FILE__, __LINE__, #condition))
#define MIB ((size_t)1 << 20)

GYRE_BEGIN_DECLARATIONS

void add_scenario(const char *suite, const char *name, void (*body)(void));
__attribute__((noreturn)) void fail_scenario(const char *file, int line, const char *condition);

// Ends the scenario as skipped, if it runs under QEMU.
void skip_if_emulated(const char *reason);
bool is_emulated(void);

// Runs `body` in a child that exits when it returns. The second gives a child's exit code, or minus
// the signal that killed it.
pid_t start_child(void (*body)(void));
int await_child(pid_t child);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_PROCESS_SCENARIO_H_
