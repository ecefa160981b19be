#include <sys/syscall.h>

#include "arch/test_tables.h"

#define PR_SVE_SET_VL 50  // <linux/prctl.h> is not for assemblers.

BEGIN_FUNCTION(gyre_test_can_single_step)
HIDDEN_SYMBOL(gyre_test_single_step)
  mov w0, #0
  ret
END_FUNCTION(gyre_test_can_single_step)

BEGIN_FUNCTION(gyre_test_load_without_use)
HIDDEN_SYMBOL(gyre_test_load_without_use_begin)
  ldr x0, [x0, #8]
  ret
HIDDEN_SYMBOL(gyre_test_load_without_use_end)
END_FUNCTION(gyre_test_load_without_use)

#define CALLEE_SAVES \
  x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, d8, d9, d10, d11, d12, d13, d14, d15
#define MIDDLE_29 \
  2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, \
  28, 29, 30
#define ALL_32 0, 1, MIDDLE_29, 31

// Moves each of `registers` to or from the next `words` words at `base`, and counts them in `used`.
.macro transfer move, base, words, prefix, registers:vararg
  .set used, 0
  .irp reg, \registers
  \move \prefix\reg, [\base, #8 * used]
  .set used, used + \words
  .endr
.endm

BEGIN_FUNCTION(gyre_test_run)
  .cfi_undefined x30
  sub sp, sp, #160
  transfer str, sp, 1, , CALLEE_SAVES, x30
  blr x3
  transfer ldr, sp, 1, , CALLEE_SAVES, x30
  add sp, sp, #160
  ret
END_FUNCTION(gyre_test_run)

BEGIN_FUNCTION(gyre_test_fill_callee_saves)
  str x30, [sp, #-16]!
  transfer ldr, x0, 1, , CALLEE_SAVES
  mov x0, x1
  mov x1, x2
  bl gyre_arch_call_with_spilled_registers
  mov x0, #used
  ldr x30, [sp], #16
  ret
END_FUNCTION(gyre_test_fill_callee_saves)

BEGIN_FUNCTION(gyre_test_fill_general_registers)
  str x30, [sp, #-16]!
  transfer ldr, x0, 1, x, MIDDLE_29, 0
  ldrb w0, [x1]
  mov x0, #used
  ldr x30, [sp], #16
  ret
END_FUNCTION(gyre_test_fill_general_registers)

BEGIN_FUNCTION(gyre_test_fill_red_zone)
  ldrb w0, [x1]
  mov x0, #0
  ret
END_FUNCTION(gyre_test_fill_red_zone)

BEGIN_FUNCTION(fill_neon)
  transfer ldr, x0, 2, q, ALL_32
  ldrb w0, [x1]
  mov x0, #used
  ret
END_FUNCTION(fill_neon)

.arch armv8.2-a+sve

BEGIN_FUNCTION(fill_sve)
  .irp n, ALL_32
  ldr z\n, [x0, #\n, mul vl]
  .endr
  ldrb w0, [x1]
  rdvl x0, #4  // 32 registers, in words.
  ret
END_FUNCTION(fill_sve)

// The longest vectors overflow a signal frame's first area.
BEGIN_FUNCTION(fill_longest_sve)
  mov x9, x0
  mov x10, x1
  mov x0, #PR_SVE_SET_VL
  mov x1, #256
  mov x8, #SYS_prctl
  svc #0
  mov x0, x9
  mov x1, x10
  b fill_sve
END_FUNCTION(fill_longest_sve)

vector_sets fill_neon, fill_sve, fill_longest_sve
