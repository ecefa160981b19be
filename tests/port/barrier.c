#include "tests/port/barrier.h"

#include <gyre/port.h>

void *barrier_record(void *const *field) {
  test_context *context = gyre_port_context();
  context->ring_cursor = gyre_port_log(context->ring_cursor, field);
  return *(void *const volatile *)field;
}

void *barrier_use(void *ref) { return gyre_port_use(ref); }

void *barrier_log_cursor(void *cursor) { return gyre_port_log(cursor, cursor); }

void contexts_around_call(void (*between)(void), void *seen[2]) {
  seen[0] = gyre_port_context();
  between();
  seen[1] = gyre_port_context();
}

void contexts_in_loop(void (*between)(void), void **seen, int count) {
  for (int i = 0; i < count; i++) {
    if (i > 0) between();
    seen[i] = gyre_port_context();
  }
}
