#include "arch/assembly.h"
#include "arch/test_mutator.h"

// s1 holds the fast paths, and s2 the context. The macros overwrite t0 to t2.

#define SAVED s1, s2, s3, s4, s5, ra

.macro enter_mutator
  addi sp, sp, -48
  .cfi_adjust_cfa_offset 48
  .set saved_at, 0
  .irp reg, SAVED
  sd \reg, saved_at(sp)
  .cfi_rel_offset \reg, saved_at
  .set saved_at, saved_at + 8
  .endr
  ld s1, BINDING_PATHS(a0)
  ld s2, BINDING_CONTEXT(a0)
.endm

.macro leave_mutator
  .set saved_at, 0
  .irp reg, SAVED
  ld \reg, saved_at(sp)
  .set saved_at, saved_at + 8
  .endr
  addi sp, sp, 48
  .cfi_adjust_cfa_offset -48
  ret
.endm

// Loads or stores a member of the context.
.macro context move, reg, offset
  ld t2, \offset(s1)
  add t2, t2, s2
  \move \reg, 0(t2)
.endm

.macro call_path function
  ld t1, \function(s1)
  jalr t1
.endm

.macro record result, displacement, base
  context ld, t0, PATH_RING_CURSOR_OFFSET
  addi t1, \base, \displacement
  sd t1, 0(t0)
  addi t0, t0, 8
  ld t1, PATH_RING_WRAP_MASK(s1)
  and t0, t0, t1
  context sd, t0, PATH_RING_CURSOR_OFFSET
  ld \result, \displacement(\base)
.endm

.macro side_address address
  ld t0, PATH_GRANULE_SHIFT(s1)
  srl t0, \address, t0
  context ld, t1, PATH_SIDE_BIAS_OFFSET
  add t0, t0, t1
.endm

.macro branch_if_quiet address, mask, target
  context ld, t0, PATH_WINDOW_BASE_OFFSET
  sub t0, \address, t0
  context ld, t1, PATH_WINDOW_SIZE_OFFSET
  bgeu t0, t1, 9f
  side_address \address
  lbu t0, 0(t0)
  ld t1, \mask(s1)
  and t0, t0, t1
  beq t0, t1, \target
9:
.endm

// Stores a1 in the field at a0.
.macro store
  branch_if_quiet a0, PATH_FIELD_QUIET_MASK, 7f
  li a2, KIND_STRONG
  li a3, 0
  call_path PATH_STORE_SLOW
  j 8f
7:fence rw, w
  sd a1, 0(a0)
8:
.endm

.macro log_slice moment
  branch_if_quiet s3, PATH_BULK_QUIET_MASK, 8f
  mv a0, s3
  mv a1, s4
  li a2, KIND_STRONG
  li a3, \moment
  call_path PATH_LOG_SLICE
8:
.endm

.macro add_to_holds amount
  context lw, t0, PATH_HOLDS_OFFSET
  addiw t0, t0, \amount
  context sw, t0, PATH_HOLDS_OFFSET
.endm

BEGIN_FUNCTION(gyre_test_push)
HIDDEN_SYMBOL(gyre_test_mutator_begin)
  enter_mutator
  mv s3, a1
  mv s4, a2
  ld a1, BINDING_GRANULES(a0)
  ld a2, PATH_GRANULE_SHIFT(s1)
  sll a2, a1, a2
  context ld, s5, PATH_BUMP_OFFSET
  add a2, a2, s5
  context ld, t0, PATH_LIMIT_OFFSET
  bgtu a2, t0, 2f
  side_address s5
1:lbu t1, BINDING_SIDE(a0)
  sb t1, 0(t0)
  addi a0, a0, 1
  addi t0, t0, 1
  addi a1, a1, -1
  bnez a1, 1b
  context sd, a2, PATH_BUMP_OFFSET
  j 3f
2:ld a0, BINDING_LAYOUT(a0)
  call_path PATH_ALLOC_SLOW
  mv s5, a0
3:sd s4, CELL_NUMBER(s5)
  record a1, 0, s3
  addi a0, s5, CELL_NEXT
  store
  mv a0, s3
  mv a1, s5
  store
  leave_mutator
END_FUNCTION(gyre_test_push)

BEGIN_FUNCTION(gyre_test_sum)
  enter_mutator
  li a0, 0
  record a1, 0, a1
1:beqz a1, 2f
  ld a2, CELL_NUMBER(a1)
  add a0, a0, a2
  record a1, CELL_NEXT, a1
  j 1b
2:leave_mutator
END_FUNCTION(gyre_test_sum)

BEGIN_FUNCTION(gyre_test_read_weak)
  enter_mutator
  record a0, 0, a1
  context lw, t0, PATH_LOGS_WEAK_READS_OFFSET
  bnez t0, 1f
  ld t0, 0(a1)
  beq t0, a0, 2f
1:mv a0, a1
  call_path PATH_READ_WEAK_SLOW
2:leave_mutator
END_FUNCTION(gyre_test_read_weak)

BEGIN_FUNCTION(gyre_test_fill)
  enter_mutator
  mv s3, a1
  mv s4, a2
  mv s5, a3
  add_to_holds 1
  log_slice MOMENT_BEFORE
  mv t0, s3
  mv t1, s4
1:sd s5, 0(t0)
  addi t0, t0, 8
  addi t1, t1, -1
  bnez t1, 1b
  log_slice MOMENT_AFTER
  add_to_holds -1
  context lw, t0, PATH_ATTENTION_OFFSET
  beqz t0, 2f
  call_path PATH_ATTEND
2:leave_mutator
HIDDEN_SYMBOL(gyre_test_mutator_end)
END_FUNCTION(gyre_test_fill)
