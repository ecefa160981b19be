// A thread that collects when asked, and a way to hold back its signal.

#ifndef GYRE_TESTS_PROMISES_COLLECTOR_THREAD_H_
#define GYRE_TESTS_PROMISES_COLLECTOR_THREAD_H_

#include "tests/api/fixtures.h"

// The thread calls `prepare`, if there is one, before each collection.
void start_collector(void (*prepare)(void));

// A signal handler may call all of these.
void request_collection(void);
bool collection_is_pending(void);
void await_collection(void);

// By a system call, since Gyre keeps libc from blocking it.
void block_handshakes(void);
void unblock_handshakes(void);
bool handshake_is_pending(void);

// Takes the pending handshake, and blocks the next.
void answer_handshake(void);

#endif  // GYRE_TESTS_PROMISES_COLLECTOR_THREAD_H_
