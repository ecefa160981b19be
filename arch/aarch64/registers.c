// The general registers of a signal context.

#include "arch/arch.h"

// As a base, number 31 is the stack pointer.
enum { STACK_POINTER = 31 };

uintptr_t gyre_arch_pc(const ucontext_t *context) { return context->uc_mcontext.pc; }

uintptr_t gyre_arch_stack_pointer(const ucontext_t *context) { return context->uc_mcontext.sp; }

size_t gyre_arch_red_zone(void) { return 0; }

size_t gyre_arch_general_registers(const ucontext_t *context,
                                   uintptr_t out[GYRE_ARCH_MAX_REGISTERS]) {
  for (size_t i = 0; i < STACK_POINTER; i++) out[i] = context->uc_mcontext.regs[i];
  out[STACK_POINTER] = context->uc_mcontext.sp;
  return STACK_POINTER + 1;
}

uintptr_t *gyre_arch_register(ucontext_t *context, int number) {
  if (number < 0 || number >= STACK_POINTER) return nullptr;
  return (uintptr_t *)&context->uc_mcontext.regs[number];
}
