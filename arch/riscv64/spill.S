#include "arch/assembly.h"

// ra, s0 to s11, fs0 to fs11, and a word that aligns the stack. No vector register is callee-save.
#define FRAME_BYTES 208
#define SAVED_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11

BEGIN_FUNCTION(gyre_arch_call_with_spilled_registers)
  addi sp, sp, -FRAME_BYTES
  .cfi_adjust_cfa_offset FRAME_BYTES
  .irp n, SAVED_NUMBERS
  sd s\n, (8 * \n)(sp)
  .cfi_rel_offset s\n, 8 * \n
  fsd fs\n, (96 + 8 * \n)(sp)
  .endr
  sd zero, 192(sp)  // Leaves no stale word to be scanned.
  sd ra, 200(sp)
  .cfi_rel_offset ra, 200

  mv t1, a0
  mv a0, sp
  jalr t1

  // Only ra has changed, so only it needs restoring.
  ld ra, 200(sp)
  .cfi_restore ra
  addi sp, sp, FRAME_BYTES
  .cfi_adjust_cfa_offset -FRAME_BYTES
  ret
END_FUNCTION(gyre_arch_call_with_spilled_registers)
