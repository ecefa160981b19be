#include "arch/test_tables.h"

// `b` is the base; `d`, `e` and f8 hold data.
.macro sample b, d, e, text
  list_sample \b, "\text"
  addi sp, sp, -16
  sd ra, 0(sp)
  mv x\b, a0
  li x\d, 0x1234
  fmv.d.x f8, x\d
  \text
  fmv.x.d x\e, f8
  add a0, x\d, x\e
  ld ra, 0(sp)
  addi sp, sp, 16
  ret
.endm

#define SAMPLE sample \b, \d, \e,

.macro forms b, d, e
  .option push
  .option norvc
  SAMPLE "lb x\d, 0(x\b)"
  SAMPLE "lbu x\d, -1(x\b)"
  SAMPLE "lh x\d, 2(x\b)"
  SAMPLE "lhu x\d, 2(x\b)"
  SAMPLE "lw x\d, -512(x\b)"
  SAMPLE "lwu x\d, 4(x\b)"
  SAMPLE "ld x\d, 1000(x\b)"
  SAMPLE "sb x\d, 1(x\b)"
  SAMPLE "sh x\d, -2(x\b)"
  SAMPLE "sw x\d, 4(x\b)"
  SAMPLE "sd x\d, -1000(x\b)"
  SAMPLE "flw f8, 4(x\b)"
  SAMPLE "fld f8, 8(x\b)"
  SAMPLE "fsw f8, 4(x\b)"
  SAMPLE "fsd f8, -8(x\b)"
  SAMPLE "amoswap.d.aqrl x\d, x\d, (x\b)"
  SAMPLE "amoadd.w zero, x\d, (x\b)"
  SAMPLE "amomaxu.d x\d, x\d, (x\b)"
  SAMPLE "1: lr.d.aq x\e, (x\b); sc.d.rl x\e, x\d, (x\b); bnez x\e, 1b"
  .option pop
.endm

.macro compressed_forms b, d, e
  SAMPLE "c.lw x\d, 4(x\b)"
  SAMPLE "c.ld x\d, 248(x\b)"
  SAMPLE "c.sw x\d, 124(x\b)"
  SAMPLE "c.sd x\d, 0(x\b)"
  SAMPLE "c.fld f8, 8(x\b)"
  SAMPLE "c.fsd f8, 16(x\b)"
.endm

begin_table gyre_test_samples
  .irp b, 1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  forms \b, 28, 29
  .endr
  .irp b, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  forms \b, 5, 6
  .endr
  .irp b, 8, 9, 10, 11
  compressed_forms \b, 15, 5
  .endr
  .irp b, 12, 13, 14, 15
  compressed_forms \b, 8, 5
  .endr
end_table

// Never run: for the comparison with objdump only.
  lb zero, 0(t6)
  lb zero, 1(t6)
  lbu zero, 0(t6)
