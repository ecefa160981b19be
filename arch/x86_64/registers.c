// The general registers of a signal context.

#include "arch/arch.h"

enum { REGISTER_COUNT = 16, STACK_POINTER = 4 };

// From an instruction's register number to the kernel's.
static const uint8_t slots[REGISTER_COUNT] = {
    REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
};

uintptr_t gyre_arch_pc(const ucontext_t *context) {
  return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

uintptr_t gyre_arch_stack_pointer(const ucontext_t *context) {
  return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

size_t gyre_arch_red_zone(void) { return 128; }

size_t gyre_arch_general_registers(const ucontext_t *context,
                                   uintptr_t out[GYRE_ARCH_MAX_REGISTERS]) {
  for (size_t i = 0; i < REGISTER_COUNT; i++) {
    out[i] = (uintptr_t)context->uc_mcontext.gregs[slots[i]];
  }
  return REGISTER_COUNT;
}

uintptr_t *gyre_arch_register(ucontext_t *context, int number) {
  if (number < 0 || number >= REGISTER_COUNT || number == STACK_POINTER) return nullptr;
  return (uintptr_t *)&context->uc_mcontext.gregs[slots[number]];
}
