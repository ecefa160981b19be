// The general registers of a signal context. The kernel keeps the pc in the place of x0.

#include "arch/arch.h"

enum { REGISTER_COUNT = 32 };

uintptr_t gyre_arch_pc(const ucontext_t *context) { return context->uc_mcontext.__gregs[REG_PC]; }

uintptr_t gyre_arch_stack_pointer(const ucontext_t *context) {
  return context->uc_mcontext.__gregs[REG_SP];
}

size_t gyre_arch_red_zone(void) { return 0; }

size_t gyre_arch_general_registers(const ucontext_t *context,
                                   uintptr_t out[GYRE_ARCH_MAX_REGISTERS]) {
  for (size_t i = 1; i < REGISTER_COUNT; i++) out[i - 1] = context->uc_mcontext.__gregs[i];
  return REGISTER_COUNT - 1;
}

uintptr_t *gyre_arch_register(ucontext_t *context, int number) {
  bool reserved = number < REG_RA || (number >= REG_SP && number <= REG_TP);  // zero, sp, gp, tp
  if (reserved || number >= REGISTER_COUNT) return nullptr;
  return &context->uc_mcontext.__gregs[number];
}
