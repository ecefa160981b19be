// What a runtime may do to its own thread.

#include <errno.h>
#include <gyre/runtime.h>

#include "core/threads/registry.h"
#include "signals/handshake.h"

void *gyre_call_unblocked(void *(*call)(void *), void *argument) {
  gyre_thread *thread = gyre_this_context.thread;
  if (!thread || !gyre_is_blocked(thread)) return call(argument);
  gyre_stop stop = thread->stop;
  gyre_leave_blocked(thread);
  void *result = call(argument);
  int saved_errno = errno;
  // Held, because a handshake answered here would record its own stop over this one.
  gyre_hold_handshakes(thread->context);
  thread->stop = stop;
  gyre_enter_blocked(thread);
  thread->context->holds = 0;
  errno = saved_errno;
  return result;
}

gyre_stack gyre_exchange_stack(gyre_stack stack) {
  gyre_thread *thread = gyre_attach();
  gyre_stack old = {(void *)thread->stack_low, (void *)thread->stack_high};
  thread->stack_low = (uintptr_t)stack.low;
  thread->stack_high = (uintptr_t)stack.high;
  return old;
}

int gyre_handshake_signal(void) { return HANDSHAKE_SIGNAL; }
