// Holds a concurrent cycle at each point where it traces a gate object, while a test acts.

#ifndef GYRE_TESTS_LIFE_GATE_H_
#define GYRE_TESTS_LIFE_GATE_H_

#include <gyre/gyre.h>

GYRE_BEGIN_DECLARATIONS

void *new_gate(void);

// Runs one cycle on another thread, and calls `act` on this one whenever that is held at a gate.
// Not for GYRE_VERIFY, which traces objects while this thread is stopped.
void step_through_cycle(void (*act)(void *), void *argument);

bool is_marking(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_LIFE_GATE_H_
