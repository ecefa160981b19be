#ifndef GYRE_TESTS_GRAPH_CLEAN_STACK_H_
#define GYRE_TESTS_GRAPH_CLEAN_STACK_H_

// Runs `call` on a thread whose stack has never been used. Unlike test_run_and_forget, it does not
// attach the caller, so a collection in `call` sees no stale pointer at all.
void run_on_clean_stack(void (*call)(void *), void *argument);

#endif  // GYRE_TESTS_GRAPH_CLEAN_STACK_H_
