#include "arch/assembly.h"
#include "arch/test_mutator.h"

// rbx holds the fast paths, and rbp the context. The macros overwrite rax and rcx.

.macro enter_mutator
  .irp reg, rbx, rbp, r12, r13, r14
  pushq %\reg
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\reg, 0
  .endr
  movq BINDING_PATHS(%rdi), %rbx
  movq BINDING_CONTEXT(%rdi), %rbp
.endm

.macro leave_mutator
  .irp reg, r14, r13, r12, rbp, rbx
  popq %\reg
  .cfi_adjust_cfa_offset -8
  .cfi_restore %\reg
  .endr
  ret
.endm

// Makes (%rbp,%rcx) a member of the context.
.macro select offset
  movq \offset(%rbx), %rcx
.endm

.macro record result, displacement, base
  select PATH_RING_CURSOR_OFFSET
  movq (%rbp,%rcx), %rax
  leaq \displacement(\base), %r8
  movq %r8, (%rax)
  addq $8, %rax
  andq PATH_RING_WRAP_MASK(%rbx), %rax
  movq %rax, (%rbp,%rcx)
  movq \displacement(\base), \result
.endm

.macro side_address address
  movq \address, %rax
  movq PATH_GRANULE_SHIFT(%rbx), %rcx
  shrq %cl, %rax
  select PATH_SIDE_BIAS_OFFSET
  addq (%rbp,%rcx), %rax
.endm

.macro jump_if_quiet address, mask, target
  movq \address, %rax
  select PATH_WINDOW_BASE_OFFSET
  subq (%rbp,%rcx), %rax
  select PATH_WINDOW_SIZE_OFFSET
  cmpq (%rbp,%rcx), %rax
  jae 9f
  side_address \address
  movzbl (%rax), %eax
  notq %rax
  testq %rax, \mask(%rbx)
  jz \target
9:
.endm

// Stores rsi in the field at rdi.
.macro store
  jump_if_quiet %rdi, PATH_FIELD_QUIET_MASK, 7f
  movl $KIND_STRONG, %edx
  xorl %ecx, %ecx
  call *PATH_STORE_SLOW(%rbx)
  jmp 8f
7:movq %rsi, (%rdi)
8:
.endm

.macro log_slice moment
  jump_if_quiet %r12, PATH_BULK_QUIET_MASK, 8f
  movq %r12, %rdi
  movq %r13, %rsi
  movl $KIND_STRONG, %edx
  movl $\moment, %ecx
  call *PATH_LOG_SLICE(%rbx)
8:
.endm

BEGIN_FUNCTION(gyre_test_push)
HIDDEN_SYMBOL(gyre_test_mutator_begin)
  enter_mutator
  movq %rsi, %r12
  movq %rdx, %r13
  movq BINDING_GRANULES(%rdi), %rsi
  movq %rsi, %rdx
  movq PATH_GRANULE_SHIFT(%rbx), %rcx
  shlq %cl, %rdx
  select PATH_BUMP_OFFSET
  movq (%rbp,%rcx), %r14
  addq %r14, %rdx
  select PATH_LIMIT_OFFSET
  cmpq (%rbp,%rcx), %rdx
  ja 2f
  side_address %r14
1:movb BINDING_SIDE - 1(%rdi,%rsi), %cl
  movb %cl, -1(%rax,%rsi)
  decq %rsi
  jnz 1b
  select PATH_BUMP_OFFSET
  movq %rdx, (%rbp,%rcx)
  jmp 3f
2:movq BINDING_LAYOUT(%rdi), %rdi
  call *PATH_ALLOC_SLOW(%rbx)
  movq %rax, %r14
3:movq %r13, CELL_NUMBER(%r14)
  record %rsi, 0, %r12
  leaq CELL_NEXT(%r14), %rdi
  store
  movq %r12, %rdi
  movq %r14, %rsi
  store
  leave_mutator
END_FUNCTION(gyre_test_push)

BEGIN_FUNCTION(gyre_test_sum)
  enter_mutator
  xorl %edx, %edx
  record %rsi, 0, %rsi
1:testq %rsi, %rsi
  jz 2f
  movq CELL_NUMBER(%rsi), %rax
  addq %rax, %rdx
  record %rsi, CELL_NEXT, %rsi
  jmp 1b
2:movq %rdx, %rax
  leave_mutator
END_FUNCTION(gyre_test_sum)

BEGIN_FUNCTION(gyre_test_read_weak)
  enter_mutator
  record %rdx, 0, %rsi
  movq %rdx, %rax
  select PATH_LOGS_WEAK_READS_OFFSET
  cmpl $0, (%rbp,%rcx)
  jne 1f
  cmpq (%rsi), %rax
  je 2f
1:movq %rsi, %rdi
  call *PATH_READ_WEAK_SLOW(%rbx)
2:leave_mutator
END_FUNCTION(gyre_test_read_weak)

BEGIN_FUNCTION(gyre_test_fill)
  enter_mutator
  movq %rsi, %r12
  movq %rdx, %r13
  movq %rcx, %r14
  select PATH_HOLDS_OFFSET
  incl (%rbp,%rcx)
  log_slice MOMENT_BEFORE
  movq %r13, %rax
1:movq %r14, -8(%r12,%rax,8)
  decq %rax
  jnz 1b
  log_slice MOMENT_AFTER
  select PATH_HOLDS_OFFSET
  decl (%rbp,%rcx)
  select PATH_ATTENTION_OFFSET
  cmpl $0, (%rbp,%rcx)
  je 2f
  call *PATH_ATTEND(%rbx)
2:leave_mutator
HIDDEN_SYMBOL(gyre_test_mutator_end)
END_FUNCTION(gyre_test_fill)
