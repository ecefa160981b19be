// Macros for the ports' .S files.

#ifndef GYRE_ARCH_ASSEMBLY_H_
#define GYRE_ARCH_ASSEMBLY_H_

// clang-format off

#define HIDDEN_SYMBOL(name) .globl name; .hidden name; name:

#define BEGIN_FUNCTION(name) \
  .text; .p2align 4; .type name, %function; HIDDEN_SYMBOL(name) .cfi_startproc

#define END_FUNCTION(name) .cfi_endproc; .size name, . - name

#ifdef __ASSEMBLER__
// Without this note, the linker makes the stack executable.
.pushsection .note.GNU-stack, "", %progbits
.popsection
#endif

#endif  // GYRE_ARCH_ASSEMBLY_H_
