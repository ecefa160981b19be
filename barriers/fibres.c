// Switching fibres. To the policies, a suspended stack is a conservative root: its words come in as
// it is suspended, and leave as it is resumed.

#include "core/roots/fibres.h"

#include <stdlib.h>

#include "arch/arch.h"
#include "core/threads/plan.h"
#include "core/threads/room.h"
#include "core/threads/stack.h"

enum { MIN_STACK = 4096 };

typedef struct {
  gyre_thread *thread;
  gyre_policy_fn *const *policies;
} logging;

static void log_word(void *state, gyre_word *word, gyre_slot_kind kind) {
  logging *self = state;
  apply(self->policies, self->thread, &(gyre_slot){.address = word, .kind = kind}, *word);
}

static void log_stack(gyre_thread *thread, const gyre_fibre *fibre,
                      gyre_policy_fn *const *policies) {
  if (*policies) gyre_visit_fibre(fibre, log_word, &(logging){thread, policies});
}

static gyre_fibre *new_fibre(uintptr_t low, uintptr_t high) {
  leave_gyre();  // A stopped thread may hold malloc's lock.
  gyre_fibre *fibre = malloc(sizeof *fibre);
  enter_gyre();
  if (!fibre) return nullptr;
  *fibre = (gyre_fibre){.low = low, .high = high, .stack_pointer = high};
  if (gyre_list_fibre(fibre)) return fibre;
  leave_gyre();
  free(fibre);
  enter_gyre();
  return nullptr;
}

gyre_fibre *gyre_add_fibre(void *stack, size_t bytes) {
  uintptr_t low = (uintptr_t)stack, high = low + bytes;
  if (!stack || bytes < MIN_STACK || high < low || in_heap(low)) {
    gyre_fatal("gyre_add_fibre: %zu bytes at %p are no stack outside the heap", bytes, stack);
  }
  gyre_fibre *fibre;
  enter_gyre();
  WITH_ROOM_FOR("a fibre", fibre = new_fibre(low, high));
  leave_gyre();
  if (fibre) fibre->valgrind_stack = VALGRIND_STACK_REGISTER(low, high - 1);
  return fibre;
}

void gyre_remove_fibre(gyre_fibre *fibre) {
  if (!fibre) return;
  gyre_thread *thread = enter_gyre();
  if (LOAD(&fibre->running)) gyre_fatal("gyre_remove_fibre was given a fibre that is running");
  log_stack(thread, fibre, policies_of(thread)->outgoing);
  gyre_unlist_fibre(fibre);
  leave_gyre();
  gyre_vector_free(&fibre->fake_frames);
  VALGRIND_STACK_DEREGISTER(fibre->valgrind_stack);
  free(fibre);
}

// A thread's own stack never goes to another, and stays among that thread's roots.
static void suspend(gyre_thread *thread, uintptr_t stack_pointer) {
  gyre_stop_at(thread, (void *)stack_pointer);  // The first thread's stack may have grown.
  gyre_fibre *fibre = thread->fibre;
  if (stack_pointer < thread->stack_low || stack_pointer >= thread->stack_high) {
    gyre_fatal("gyre_switch_fibre was called on a stack that Gyre was not told of");
  }
  if (!fibre) {
    thread->home = (gyre_suspended_stack){thread->stack_low, stack_pointer, thread->stack_high,
                                          thread->fake_stack};
    return;
  }
  if (thread->fake_stack) gyre_update_fake_frames(thread);
  STORE_RELEASE(&fibre->stack_pointer, stack_pointer);
  if (gyre_active_plan->young == YOUNG_SHARED) {
    gyre_remember_fibre(fibre);
  } else {
    log_stack(thread, fibre, policies_of(thread)->incoming);
  }
  STORE_RELEASE(&fibre->running, false);
}

static void resume(gyre_thread *thread, gyre_fibre *fibre) {
  thread->fibre = fibre;
  thread->stack_low = fibre ? fibre->low : thread->home.low;
  thread->stack_high = fibre ? fibre->high : thread->home.high;
  if (!fibre) return;
  if (EXCHANGE(&fibre->running, true))
    gyre_fatal("gyre_switch_fibre was given a fibre that is running");
  log_stack(thread, fibre, policies_of(thread)->outgoing);
  STORE_RELEASE(&fibre->stack_pointer, fibre->high);
}

// Not inlined, since the thread may not be the one that this fibre last ran on.
NOINLINE void gyre_begin_fibre(void) {
  if (!gyre_this_context.holds) gyre_fatal("a fibre was switched to without gyre_switch_fibre");
  gyre_this_context.thread->fake_stack = current_fake_stack();
  leave_gyre();
}

typedef struct {
  gyre_fibre *to;
  void (*swap)(void *);
  void *argument;
} fibre_switch;

// Handshakes are held off from here until the other side has arrived.
static void switch_here(void *stack_pointer, void *argument) {
  fibre_switch *self = argument;
  gyre_thread *thread = enter_gyre();
  suspend(thread, (uintptr_t)stack_pointer);
  resume(thread, self->to);
  self->swap(self->argument);
  gyre_begin_fibre();
}

void gyre_switch_fibre(gyre_fibre *to, void (*swap)(void *), void *argument) {
  gyre_arch_call_with_spilled_registers(switch_here, &(fibre_switch){to, swap, argument});
}
