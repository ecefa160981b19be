#include "arch/test_tables.h"

// For the whole file: clang leaves objdump no record of an `.option arch`.
.attribute arch, "rv64gcv"

BEGIN_FUNCTION(gyre_test_can_single_step)
HIDDEN_SYMBOL(gyre_test_single_step)
  li a0, 0
  ret
END_FUNCTION(gyre_test_can_single_step)

BEGIN_FUNCTION(gyre_test_load_without_use)
HIDDEN_SYMBOL(gyre_test_load_without_use_begin)
  ld a0, 8(a0)
  ret
HIDDEN_SYMBOL(gyre_test_load_without_use_end)
END_FUNCTION(gyre_test_load_without_use)

#define LOW_12 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
#define HIGH_20 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

// Moves each of `registers` to or from the words at `base`, from word `first` up to word `used`.
.macro transfer move, base, first, prefix, registers:vararg
  .set used, \first
  .irp reg, \registers
  \move \prefix\reg, (8 * used)(\base)
  .set used, used + 1
  .endr
.endm

.macro push_return_address
  addi sp, sp, -16
  sd ra, 0(sp)
.endm

.macro pop_and_return
  ld ra, 0(sp)
  addi sp, sp, 16
  ret
.endm

BEGIN_FUNCTION(gyre_test_run)
  .cfi_undefined ra
  push_return_address
  addi sp, sp, -192
  transfer sd, sp, 0, s, LOW_12
  transfer fsd, sp, used, fs, LOW_12
  jalr a3
  transfer ld, sp, 0, s, LOW_12
  transfer fld, sp, used, fs, LOW_12
  addi sp, sp, 192
  pop_and_return
END_FUNCTION(gyre_test_run)

BEGIN_FUNCTION(gyre_test_fill_callee_saves)
  push_return_address
  transfer ld, a0, 0, s, LOW_12
  transfer fld, a0, used, fs, LOW_12
  mv a0, a1
  mv a1, a2
  call gyre_arch_call_with_spilled_registers
  li a0, used
  pop_and_return
END_FUNCTION(gyre_test_fill_callee_saves)

BEGIN_FUNCTION(gyre_test_fill_general_registers)
  push_return_address
  transfer ld, a0, 0, x, 1, 5, 6, 7, 8, 9, HIGH_20, 10
  lbu a0, 0(a1)
  li a0, used
  pop_and_return
END_FUNCTION(gyre_test_fill_general_registers)

BEGIN_FUNCTION(gyre_test_fill_red_zone)
  lbu a0, 0(a1)
  li a0, 0
  ret
END_FUNCTION(gyre_test_fill_red_zone)

BEGIN_FUNCTION(fill_floating_point)
  transfer fld, a0, 0, f, LOW_12, HIGH_20
  lbu a0, 0(a1)
  li a0, used
  ret
END_FUNCTION(fill_floating_point)

BEGIN_FUNCTION(fill_vector)
  csrr t0, vlenb
  slli t1, t0, 3
  .irp group, v0, v8, v16, v24
  vl8re8.v \group, (a0)
  add a0, a0, t1
  .endr
  lbu a0, 0(a1)
  slli a0, t0, 2  // 32 registers, in words.
  ret
END_FUNCTION(fill_vector)

vector_sets fill_floating_point, fill_vector
