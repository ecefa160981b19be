#include "arch/assembly.h"

// The System V ABI has no callee-save vector registers.
BEGIN_FUNCTION(gyre_arch_call_with_spilled_registers)
  // The zero aligns the stack, without leaving a stale word to be scanned.
  pushq $0
  .cfi_adjust_cfa_offset 8
  .irp reg, rbp, rbx, r12, r13, r14, r15
  pushq %\reg
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\reg, 0
  .endr

  movq %rdi, %rax
  movq %rsp, %rdi
  call *%rax

  .irp reg, r15, r14, r13, r12, rbx, rbp
  popq %\reg
  .cfi_adjust_cfa_offset -8
  .cfi_restore %\reg
  .endr
  addq $8, %rsp
  .cfi_adjust_cfa_offset -8
  ret
END_FUNCTION(gyre_arch_call_with_spilled_registers)
