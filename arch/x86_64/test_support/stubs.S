#include "arch/test_tables.h"

BEGIN_FUNCTION(gyre_test_can_single_step)
  movl $1, %eax
  ret
END_FUNCTION(gyre_test_can_single_step)

#define TRAP_FLAG_BIT 8

BEGIN_FUNCTION(gyre_test_single_step)
  movzbl %dil, %edi
  shll $(TRAP_FLAG_BIT), %edi
  pushfq
  .cfi_adjust_cfa_offset 8
  btrq $(TRAP_FLAG_BIT), (%rsp)
  orq %rdi, (%rsp)
  popfq
  .cfi_adjust_cfa_offset -8
  ret
END_FUNCTION(gyre_test_single_step)

BEGIN_FUNCTION(gyre_test_load_without_use)
HIDDEN_SYMBOL(gyre_test_load_without_use_begin)
  movq 8(%rdi), %rax
  ret
HIDDEN_SYMBOL(gyre_test_load_without_use_end)
END_FUNCTION(gyre_test_load_without_use)

BEGIN_FUNCTION(gyre_test_run)
  .cfi_undefined %rip
  .irp reg, rbp, rbx, r12, r13, r14, r15, rax
  pushq %\reg
  .endr
  call *%rcx
  .irp reg, rcx, r15, r14, r13, r12, rbx, rbp
  popq %\reg
  .endr
  ret
END_FUNCTION(gyre_test_run)

// Loads each of `registers` with the next `words` values from (%rdi), and counts them in `used`.
.macro fill move, words, prefix, registers:vararg
  .irp reg, \registers
  \move (8 * used)(%rdi), %\prefix\reg
  .set used, used + \words
  .endr
.endm

.macro read_and_return
  movb (%rsi), %al
  movl $used, %eax
  ret
  .set used, 0
.endm

.set used, 0

BEGIN_FUNCTION(gyre_test_fill_callee_saves)
  fill movq, 1, r, bp, bx, 12, 13, 14, 15
  pushq $used
  .set used, 0
  movq %rsi, %rdi
  movq %rdx, %rsi
  call gyre_arch_call_with_spilled_registers
  popq %rax
  ret
END_FUNCTION(gyre_test_fill_callee_saves)

BEGIN_FUNCTION(gyre_test_fill_general_registers)
  fill movq, 1, r, ax, cx, dx, bx, bp, 8, 9, 10, 11, 12, 13, 14, 15, di
  read_and_return
END_FUNCTION(gyre_test_fill_general_registers)

BEGIN_FUNCTION(gyre_test_fill_red_zone)
  .rept 16
  fill movq, 1, r, ax
  movq %rax, (-8 * used)(%rsp)
  .endr
  read_and_return
END_FUNCTION(gyre_test_fill_red_zone)

#define LOW_16 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH_16 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

BEGIN_FUNCTION(fill_xmm)
  fill movdqu, 2, xmm, LOW_16
  read_and_return
END_FUNCTION(fill_xmm)

BEGIN_FUNCTION(fill_ymm)
  fill vmovdqu, 4, ymm, LOW_16
  read_and_return
END_FUNCTION(fill_ymm)

BEGIN_FUNCTION(fill_zmm)
  fill vmovdqu64, 8, zmm, LOW_16, HIGH_16
  fill kmovq, 1, k, 0, 1, 2, 3, 4, 5, 6, 7
  read_and_return
END_FUNCTION(fill_zmm)

BEGIN_FUNCTION(fill_mmx)
  fill movq, 1, mm, 0, 1, 2, 3, 4, 5, 6, 7
  emms
  read_and_return
END_FUNCTION(fill_mmx)

vector_sets fill_xmm, fill_ymm, fill_zmm, fill_mmx
