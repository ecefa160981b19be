// Blocking regions. This file is compiled with -fexceptions, so that a thread that is cancelled in
// one, or throws out of one, leaves it.

#include <errno.h>

#include "arch/arch.h"
#include "core/base/libc.h"
#include "core/threads/plan.h"
#include "core/threads/stack.h"
#include "signals/actions.h"
#include "signals/handshake.h"

typedef struct {
  gyre_thread *thread;
  void *(*call)(void *);
  void *argument, *result;
  uintptr_t returned;  // A whole word: the rest of a stale pointer beside a bool would be a root.
} region;

static void leave(region **self) {
  int saved_errno = errno;
  if (!(*self)->returned) {  // Cancellation unwinds out of a handler, and leaves its mask behind.
    sigset_t mask;
    gyre_set_signal_mask(SIG_BLOCK, nullptr, &mask);
    gyre_mask_for_kernel(&mask);
    gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  }
  gyre_leave_blocked((*self)->thread);
  gyre_note_activity(false);
  errno = saved_errno;
}

static void run(void *stack_pointer, void *argument) {
  region *self __attribute__((cleanup(leave))) = argument;
  int saved_errno = errno;
  gyre_thread *thread = self->thread;
  // Nothing is held here, since a handler may jump away. Handlers put back the stop that they find.
  gyre_stop_at(thread, stack_pointer);
  gyre_enter_blocked(thread);
  errno = saved_errno;
  self->result = self->call(self->argument);
  self->returned = true;
}

void *gyre_call_blocking(void *(*call)(void *), void *argument) {
  region self = {gyre_this_context.thread, call, argument, nullptr, false};
  // The last two are for a handler that has interrupted Gyre, and for one region inside another.
  if (!self.thread || gyre_this_context.holds || gyre_is_blocked(self.thread))
    return call(argument);
  gyre_arch_call_with_spilled_registers(run, &self);
  return self.result;
}
