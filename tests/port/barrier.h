// The inline sequences, used as Gyre's public header uses them. Compiled in every variant.

#ifndef GYRE_TESTS_PORT_BARRIER_H_
#define GYRE_TESTS_PORT_BARRIER_H_

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  void *ring_cursor;
} test_context;

extern __thread test_context gyre_this_context;

void *barrier_record(void *const *field);
void *barrier_use(void *ref);

// Logs the cursor's own value, which invites the compiler to use one register for both.
void *barrier_log_cursor(void *cursor);

// Each notes the context's address, calls `between`, and notes it again.
void contexts_around_call(void (*between)(void), void *seen[2]);
void contexts_in_loop(void (*between)(void), void **seen, int count);

#ifdef __cplusplus
}
#endif

#endif  // GYRE_TESTS_PORT_BARRIER_H_
