// Failures of the calls that Gyre makes for memory or a thread. Linking this replaces them.

#ifndef GYRE_TESTS_PROCESS_INJECTION_H_
#define GYRE_TESTS_PROCESS_INJECTION_H_

// Makes the nth call from now fail, and perhaps all that follow. `call` is SYS_mmap, SYS_mprotect,
// SYS_mremap, or SYS_clone for a thread.
void inject_failure(long call, long nth, bool and_the_rest);
void stop_injecting(void);

// Runs `call` on whichever thread next creates one, just before it does.
void before_next_thread(void (*call)(void));

// Runs `call` when Gyre next blocks the calling thread's signals, just before it does.
void before_blocking_signals(void (*call)(void));

// How many calls have been made to fail.
long injected_failures(void);

#endif  // GYRE_TESTS_PROCESS_INJECTION_H_
