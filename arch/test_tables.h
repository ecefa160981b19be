// Assembler macros that build the two tables of test_support.h.

#ifndef GYRE_ARCH_TEST_TABLES_H_
#define GYRE_ARCH_TEST_TABLES_H_

#include "arch/assembly.h"

#ifdef __ASSEMBLER__
// clang-format off

.macro begin_table name
  .pushsection .data.rel.ro, "aw"
  .p2align 3
  HIDDEN_SYMBOL(\name)
  .popsection
.endm

.macro table_row text, words:vararg
  .pushsection .rodata
8:.asciz "\text"
  .popsection
  .pushsection .data.rel.ro, "aw"
  .quad 8b, \words
  .popsection
.endm

.macro end_table
  .pushsection .data.rel.ro, "aw"
  .quad 0, 0, 0
  .popsection
.endm

// Lists the code that follows in gyre_test_samples.
.macro list_sample base, text
  table_row "\text", 9f, \base
9:
.endm

.macro vector_sets stubs:vararg
  begin_table gyre_test_vector_sets
  .irp stub, \stubs
  table_row \stub, \stub
  .endr
  end_table
.endm

#endif  // __ASSEMBLER__

#endif  // GYRE_ARCH_TEST_TABLES_H_
