#include "arch/assembly.h"
#include "arch/test_mutator.h"

// x19 holds the fast paths, and x20 the context. The macros overwrite x9 to x11.

.macro enter_mutator
  stp x19, x20, [sp, #-48]!
  .cfi_adjust_cfa_offset 48
  stp x21, x22, [sp, #16]
  stp x23, x30, [sp, #32]
  .set saved_at, 0
  .irp reg, x19, x20, x21, x22, x23, x30
  .cfi_rel_offset \reg, saved_at
  .set saved_at, saved_at + 8
  .endr
  ldr x19, [x0, #BINDING_PATHS]
  ldr x20, [x0, #BINDING_CONTEXT]
.endm

.macro leave_mutator
  ldp x23, x30, [sp, #32]
  ldp x21, x22, [sp, #16]
  ldp x19, x20, [sp], #48
  .cfi_adjust_cfa_offset -48
  ret
.endm

// Loads or stores a member of the context.
.macro context move, reg, offset
  ldr x11, [x19, #\offset]
  \move \reg, [x20, x11]
.endm

.macro call_path function
  ldr x9, [x19, #\function]
  blr x9
.endm

.macro record result, displacement, base
  context ldr, x9, PATH_RING_CURSOR_OFFSET
  add x10, \base, #\displacement
  str x10, [x9], #8
  ldr x10, [x19, #PATH_RING_WRAP_MASK]
  and x9, x9, x10
  context str, x9, PATH_RING_CURSOR_OFFSET
  ldr \result, [\base, #\displacement]
.endm

.macro side_address address
  ldr x9, [x19, #PATH_GRANULE_SHIFT]
  lsr x9, \address, x9
  context ldr, x10, PATH_SIDE_BIAS_OFFSET
  add x9, x9, x10
.endm

.macro branch_if_quiet address, mask, target
  context ldr, x9, PATH_WINDOW_BASE_OFFSET
  sub x9, \address, x9
  context ldr, x10, PATH_WINDOW_SIZE_OFFSET
  cmp x9, x10
  b.hs 9f
  side_address \address
  ldrb w9, [x9]
  ldr x10, [x19, #\mask]
  bics xzr, x10, x9
  b.eq \target
9:
.endm

// Stores x1 in the field at x0.
.macro store
  branch_if_quiet x0, PATH_FIELD_QUIET_MASK, 7f
  mov w2, #KIND_STRONG
  mov x3, #0
  call_path PATH_STORE_SLOW
  b 8f
7:stlr x1, [x0]
8:
.endm

.macro log_slice moment
  branch_if_quiet x21, PATH_BULK_QUIET_MASK, 8f
  mov x0, x21
  mov x1, x22
  mov w2, #KIND_STRONG
  mov w3, #\moment
  call_path PATH_LOG_SLICE
8:
.endm

.macro add_to_holds operation
  context ldr, w9, PATH_HOLDS_OFFSET
  \operation w9, w9, #1
  context str, w9, PATH_HOLDS_OFFSET
.endm

BEGIN_FUNCTION(gyre_test_push)
HIDDEN_SYMBOL(gyre_test_mutator_begin)
  enter_mutator
  mov x21, x1
  mov x22, x2
  ldr x1, [x0, #BINDING_GRANULES]
  ldr x2, [x19, #PATH_GRANULE_SHIFT]
  lsl x2, x1, x2
  context ldr, x23, PATH_BUMP_OFFSET
  add x2, x2, x23
  context ldr, x9, PATH_LIMIT_OFFSET
  cmp x2, x9
  b.hi 2f
  side_address x23
  add x0, x0, #BINDING_SIDE
1:ldrb w10, [x0], #1
  strb w10, [x9], #1
  subs x1, x1, #1
  b.ne 1b
  context str, x2, PATH_BUMP_OFFSET
  b 3f
2:ldr x0, [x0, #BINDING_LAYOUT]
  call_path PATH_ALLOC_SLOW
  mov x23, x0
3:str x22, [x23, #CELL_NUMBER]
  record x1, 0, x21
  add x0, x23, #CELL_NEXT
  store
  mov x0, x21
  mov x1, x23
  store
  leave_mutator
END_FUNCTION(gyre_test_push)

BEGIN_FUNCTION(gyre_test_sum)
  enter_mutator
  mov x0, #0
  record x1, 0, x1
1:cbz x1, 2f
  ldr x2, [x1, #CELL_NUMBER]
  add x0, x0, x2
  record x1, CELL_NEXT, x1
  b 1b
2:leave_mutator
END_FUNCTION(gyre_test_sum)

BEGIN_FUNCTION(gyre_test_read_weak)
  enter_mutator
  record x0, 0, x1
  context ldr, w9, PATH_LOGS_WEAK_READS_OFFSET
  cbnz w9, 1f
  ldr x9, [x1]
  cmp x9, x0
  b.eq 2f
1:mov x0, x1
  call_path PATH_READ_WEAK_SLOW
2:leave_mutator
END_FUNCTION(gyre_test_read_weak)

BEGIN_FUNCTION(gyre_test_fill)
  enter_mutator
  mov x21, x1
  mov x22, x2
  mov x23, x3
  add_to_holds add
  log_slice MOMENT_BEFORE
  mov x9, x22
1:subs x9, x9, #1
  str x23, [x21, x9, lsl #3]
  b.ne 1b
  log_slice MOMENT_AFTER
  add_to_holds sub
  context ldr, w9, PATH_ATTENTION_OFFSET
  cbz w9, 2f
  call_path PATH_ATTEND
2:leave_mutator
HIDDEN_SYMBOL(gyre_test_mutator_end)
END_FUNCTION(gyre_test_fill)
