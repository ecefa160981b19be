#include "arch/assembly.h"

#define FRAME_BYTES 160

BEGIN_FUNCTION(gyre_arch_call_with_spilled_registers)
  stp x29, x30, [sp, #-FRAME_BYTES]!
  .cfi_adjust_cfa_offset FRAME_BYTES
  .cfi_rel_offset x29, 0
  .cfi_rel_offset x30, 8
  mov x29, sp
  stp x19, x20, [sp, #16]
  stp x21, x22, [sp, #32]
  stp x23, x24, [sp, #48]
  stp x25, x26, [sp, #64]
  stp x27, x28, [sp, #80]
  .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
  .cfi_rel_offset x\n, 8 * (\n - 17)
  .endr
  stp d8, d9, [sp, #96]
  stp d10, d11, [sp, #112]
  stp d12, d13, [sp, #128]
  stp d14, d15, [sp, #144]

  mov x2, x0
  mov x0, sp
  blr x2

  // Only these two have changed, so only they need restoring.
  ldp x29, x30, [sp], #FRAME_BYTES
  .cfi_adjust_cfa_offset -FRAME_BYTES
  .cfi_restore x29
  .cfi_restore x30
  ret
END_FUNCTION(gyre_arch_call_with_spilled_registers)
