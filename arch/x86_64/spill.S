#include "arch/assembly.h"

// The System V ABI has no callee-save vector registers.
BEGIN_FUNCTION(gyre_arch_call_with_spilled_registers)
  pushq $0  // Aligns the stack, without leaving a stale word to be scanned.
  .cfi_adjust_cfa_offset 8
  .irp word, %rbp, %rbx, %r12, %r13, %r14, %r15
  pushq \word
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset \word, 0
  .endr

  movq %rdi, %rax
  movq %rsp, %rdi
  call *%rax

  // None of them has changed, so none needs restoring.
  addq $56, %rsp
  .cfi_adjust_cfa_offset -56
  ret
END_FUNCTION(gyre_arch_call_with_spilled_registers)
