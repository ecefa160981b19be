// How the collector reaches the program's threads.
//
// C has no safepoints, so a running thread is sent a signal and does the work in its handler. If it
// is inside Gyre, it signals itself as it leaves. A thread in a blocking region gets no signal: the
// collector holds it there, and does the work on its behalf. Either way the work runs with the
// thread stopped, and all that either side did before is visible to the other afterwards.
//
// Only the one collector calls these, and it is itself blocked or unattached.

#ifndef GYRE_SIGNALS_HANDSHAKE_H_
#define GYRE_SIGNALS_HANDSHAKE_H_

#include <signal.h>

#include "core/threads/thread.h"

// Ignored by default, and debuggers pass it on in silence.
constexpr int HANDSHAKE_SIGNAL = SIGURG;

// Must be async-signal-safe, apart from taking Gyre's locks.
typedef void gyre_thread_fn(gyre_thread *thread);

// Each thread runs `work`, which may be NULL, takes on `conditions` and `epoch`, and goes on
// without waiting for the others. Returns when all have.
void gyre_handshake(gyre_thread_fn *work, unsigned conditions, uint32_t epoch);

// The same with nothing to take on, for a caller that holds the registry's lock.
void gyre_handshake_locked(gyre_thread_fn *work);

// Each thread runs `work` and waits. If all have within `patience`, this returns true and they wait
// for gyre_resume_world; if not, they go on by themselves.
bool gyre_stop_world(gyre_thread_fn *work, uint64_t patience);
void gyre_resume_world(void);

// How many threads the last handshake or stop found running, and not blocked.
unsigned gyre_running_threads(void);

// How many of those in the last handshake had not been mostly asleep.
unsigned gyre_busy_threads(void);

// Answers whatever is asked of this thread. Returns whether the signal was Gyre's own.
bool gyre_on_handshake_signal(const siginfo_t *info, const ucontext_t *context);

// A blocking region, for a thread whose stop is recorded.
void gyre_enter_blocked(gyre_thread *thread);
void gyre_leave_blocked(gyre_thread *thread);
bool gyre_is_blocked(const gyre_thread *thread);

// Whether the thread is the collector, and cannot leave its region until it has let itself go.
bool gyre_holds_itself(const gyre_thread *thread);

#endif  // GYRE_SIGNALS_HANDSHAKE_H_
