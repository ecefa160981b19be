#include "arch/test_tables.h"

.arch armv8.4-a+sve

// `b` is the base and `i` an index; the pair `d` and `e`, and v0, hold data.
.macro sample b, i, d, e, text
  list_sample \b, "\text"
  str x30, [sp, #-16]!
  mov x\b, x0
  mov x\i, #8
  mov x\d, #0x1234
  mov x\e, #0x5678
  dup v0.2d, x\d
  dup v1.2d, x\e
  \text
  fmov x\i, d0
  add x\d, x\d, x\i
  add x0, x\d, x\e
  ldr x30, [sp], #16
  ret
.endm

.macro forms b, i, d, e
#define SAMPLE sample \b, \i, \d, \e,
  SAMPLE "ldr x\d, [x\b]"
  SAMPLE "ldrb w\d, [x\b]"
  SAMPLE "ldrsb x\d, [x\b]"
  SAMPLE "ldrsw x\d, [x\b, 512]"
  SAMPLE "strh w\d, [x\b, 2]"
  SAMPLE "ldur x\d, [x\b, -3]"
  SAMPLE "sttr x\d, [x\b, 8]"
  SAMPLE "ldr x\d, [x\b, 16]!; ldr x\e, [x\b, 8]"
  SAMPLE "str x\d, [x\b], -16; str x\e, [x\b]"
  SAMPLE "ldr x\d, [x\b, x\i]"
  SAMPLE "str x\d, [x\b, x\i, lsl 3]"
  SAMPLE "ldrh w\d, [x\b, w\i, sxtw 1]"
  SAMPLE "ldr x\d, [x\b, xzr]"
  SAMPLE "ldp x\d, x\e, [x\b, 16]"
  SAMPLE "ldpsw x\d, x\e, [x\b], 8; str x\e, [x\b]"
  SAMPLE "stp w\d, w\e, [x\b, -8]!; ldr x\e, [x\b, 16]"
  SAMPLE "stnp x\d, x\e, [x\b]"
  SAMPLE "1: ldaxr x\d, [x\b]; stlxr w\i, x\e, [x\b]; cbnz w\i, 1b"
  SAMPLE "1: ldxp x\d, x\e, [x\b]; stxp w\i, x\e, x\d, [x\b]; cbnz w\i, 1b"
  SAMPLE "ldar x\d, [x\b]"
  SAMPLE "stlrb w\d, [x\b]"
  SAMPLE "ldapr x\d, [x\b]"
  SAMPLE "stlur x\d, [x\b, 8]"
  SAMPLE "casal x\d, x\e, [x\b]"
  SAMPLE "casp x\d, x\e, x\d, x\e, [x\b]"
  SAMPLE "ldaddal x\d, x\e, [x\b]"
  SAMPLE "steor x\d, [x\b]"
  SAMPLE "swpb w\d, w\e, [x\b]"
  SAMPLE "ldr d0, [x\b, 8]"
  SAMPLE "str q0, [x\b, x\i, lsl 4]"
  SAMPLE "ldr q0, [x\b], 16; ldr x\d, [x\b]"
  SAMPLE "stp q0, q1, [x\b, 32]"
  SAMPLE "ld1 {v0.16b}, [x\b]"
  SAMPLE "st2 {v0.4s, v1.4s}, [x\b], 32; ldr x\d, [x\b]"
  SAMPLE "ld4 {v0.8b, v1.8b, v2.8b, v3.8b}, [x\b], x\i; ldr x\d, [x\b]"
  SAMPLE "st1 {v0.d}[1], [x\b]"
  SAMPLE "ld1r {v0.2d}, [x\b], 8; ldr x\d, [x\b]"
  SAMPLE "ldr z0, [x\b]"
  SAMPLE "str z0, [x\b, 1, mul vl]"
  SAMPLE "ptrue p0.b; ld1b z0.b, p0/z, [x\b, 1, mul vl]"
  SAMPLE "ptrue p0.b; ld1d z0.d, p0/z, [x\b, x\i, lsl 3]"
  SAMPLE "ptrue p0.b; ld1rd z0.d, p0/z, [x\b, 8]"
  SAMPLE "ptrue p0.b; st1w z0.s, p0, [x\b]"
  SAMPLE "ptrue p0.b; st1b z0.b, p0, [x\b, x\i]"
.endm

begin_table gyre_test_samples
  .irp b, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  forms \b, 19, 20, 21
  .endr
  .irp b, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
  forms \b, 12, 2, 3
  .endr
end_table

// Never run: for the comparison with objdump only.
  ldrsb xzr, [x30]
  ldrsb xzr, [x7, 1]
  ldrb wzr, [x7]
  prfum pldl1keep, [x1, 1]
  prfm pldl1keep, [x1, x2]
  ldraa x0, [x1, 8]
  ldff1b z0.b, p0/z, [x1, x2]
