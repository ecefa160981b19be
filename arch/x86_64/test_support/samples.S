#include "arch/test_tables.h"

// `b` is the base, whose number is `n`; `i` is an index; `d` and xmm0 hold data.
.macro sample n, b, i, d, text
  list_sample \n, "\text"
  movq %rdi, %\b
  movq $8, %\i
  movabsq $0x0123456789abcdef, %\d
  movq %\d, %xmm0
  \text
  movq %xmm0, %\i
  leaq (%\d,%\i), %rax
  ret
.endm

.macro forms n, b, i, d
#define SAMPLE sample \n, \b, \i, \d,
  SAMPLE "movq (%\b), %\d"
  SAMPLE "movq -8(%\b), %\d"
  SAMPLE "movq 512(%\b), %\d"
  SAMPLE "movq %\d, 16(%\b)"
  SAMPLE "movq (%\b,%\i), %\d"
  SAMPLE "movq %\d, -256(%\b,%\i,8)"
  SAMPLE "movb $1, (%\b)"
  SAMPLE "movw $1, 2(%\b)"
  SAMPLE "movl $1, 4(%\b,%\i,4)"
  SAMPLE "movslq 4(%\b), %\d"
  SAMPLE "addq 8(%\b), %\d"
  SAMPLE "imulq $3, (%\b), %\d"
  SAMPLE "notb (%\b)"
  SAMPLE "shlq $3, (%\b)"
  SAMPLE "testb $1, (%\b); cmovnzq 8(%\b), %\d; addq (%\b), %\d"
  SAMPLE "pushq 8(%\b); popq %\d"
  SAMPLE "pushq %\d; popq 8(%\b)"
  SAMPLE "movzbq 1(%\b), %\d"
  SAMPLE "btcq $5, (%\b)"
  SAMPLE "popcntq (%\b), %\d"
  SAMPLE "xchgq %\d, (%\b)"
  SAMPLE "lock incq 8(%\b)"
  SAMPLE "lock xaddq %\d, (%\b,%\i)"
  .if \n != 0  // rax is an operand.
  SAMPLE "xorl %eax, %eax; lock cmpxchgq %\d, (%\b); movq %rax, %\d"
  .endif
  SAMPLE "fildll (%\b); fistpll 8(%\b)"
  SAMPLE "movsd 8(%\b), %xmm0"
  SAMPLE "movaps %xmm0, 16(%\b)"
  SAMPLE "movdqu (%\b,%\i,2), %xmm0"
  SAMPLE "pmovzxbw (%\b), %xmm0"
  SAMPLE "crc32q (%\b), %\d"
  SAMPLE "pinsrq $0, 8(%\b), %xmm0"
  SAMPLE "vmovdqu (%\b), %ymm0"
  SAMPLE "vmovq %xmm0, 8(%\b,%\i)"
  SAMPLE "vpbroadcastq 8(%\b), %ymm0"
  SAMPLE "vpermq $1, (%\b,%\i,4), %ymm0"
  SAMPLE "andnq (%\b), %\d, %\d"
  SAMPLE "vpxor %xmm1, %xmm1, %xmm1; vpcmpeqd %xmm2, %xmm2, %xmm2; vpgatherqq %xmm2, 8(%\b,%xmm1), %xmm0"
  SAMPLE "vmovdqu64 64(%\b), %zmm0"
  SAMPLE "vmovq %\d, %xmm17; vmovdqu64 %zmm17, (%\b,%\i,8)"
  SAMPLE "vpaddq 8(%\b){1to8}, %zmm0, %zmm0"
.endm

begin_table gyre_test_samples
  forms 0, rax, rcx, rdx
  forms 1, rcx, rdx, rbx
  forms 2, rdx, rbx, rbp
  forms 3, rbx, rbp, rsi
  forms 5, rbp, rsi, rdi
  forms 6, rsi, rdi, r8
  forms 7, rdi, r8, r9
  forms 8, r8, r9, r10
  forms 9, r9, r10, r11
  forms 10, r10, r11, r12
  forms 11, r11, r12, r13
  forms 12, r12, r13, r14
  forms 13, r13, r14, r15
  forms 14, r14, r15, rcx
  forms 15, r15, rax, rcx
  sample 7, rdi, rcx, rax, "rep stosq"
  sample 6, rsi, rcx, rax, "lodsq"
end_table

// Never run: for the comparison with objdump only.
  .irp reg, rax, rcx, rdx, rbx, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
  testb $0, (%\reg)
  testb $0, 1(%\reg)
  movq 8(,%\reg,8), %rax
  .endr
