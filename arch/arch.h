// What a port implements, apart from the inline sequences of <gyre/port.h>; see docs/porting.md.
// Every function here is async-signal-safe.
//
// A register's number is the one in the instruction encoding.

#ifndef GYRE_ARCH_ARCH_H_
#define GYRE_ARCH_ARCH_H_

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#ifdef __cplusplus
extern "C" {
#endif

// The running thread.

// Pushes every callee-save register, floating-point ones too, and calls `fn` with the lowest
// address that holds them. Whatever the callers hold is then on the stack, at or above it. That
// address is its stack pointer, and its unwind information says where each general register is.
void gyre_arch_call_with_spilled_registers(void (*fn)(void *stack_pointer, void *arg), void *arg);

// Tells the processor that this is a spin-wait loop.
void gyre_arch_relax(void);

// Sets a bit in `found` for each byte that has any of `bits`, the first in the lowest. `bytes` is
// aligned to 64, and there are 64 of them for each of `words`.
void gyre_arch_test_bytes(const uint8_t *bytes, uint8_t bits, uint64_t *found, size_t words);

// An interrupted thread. A context must be the handler's own argument, and not a copy: some of the
// registers lie beyond the end of the structure.

uintptr_t gyre_arch_pc(const ucontext_t *context);
uintptr_t gyre_arch_stack_pointer(const ucontext_t *context);

// How many bytes below the stack pointer interrupted code may be using.
size_t gyre_arch_red_zone(void);

enum { GYRE_ARCH_MAX_REGISTERS = 32 };

// Copies out the general registers, the stack pointer among them, and returns their count.
__attribute__((no_sanitize("address")))  // A longjmp may have abandoned the context.
size_t gyre_arch_general_registers(const ucontext_t *context,
                                   uintptr_t out[GYRE_ARCH_MAX_REGISTERS]);

// Calls `visit` on 8-byte-aligned ranges that together hold all vector and floating-point
// registers. Registers that the processor reports as unused are left out.
void gyre_arch_visit_vector_registers(const ucontext_t *context,
                                      void (*visit)(const void *begin, const void *end, void *arg),
                                      void *arg);

// A faulting instruction.

typedef enum {
  GYRE_ACCESS_UNKNOWN,   // Not a load, store or atomic whose address comes from general registers.
  GYRE_ACCESS_USE,       // gyre_port_use.
  GYRE_ACCESS_ORDINARY,  // Any other load, store or atomic, gyre_port_log's store among them.
} gyre_access_kind;

// The registers that form an address, or -1. An index may be scaled or extended.
typedef struct {
  gyre_access_kind kind;
  int base;
  int index;
} gyre_access;

// Finds the address registers of a valid instruction, and reads no byte past it.
gyre_access gyre_arch_decode(const void *instruction);

// Where to read and patch a register. NULL for -1, and for a register that cannot hold a
// reference: the stack pointer, or one that the ABI keeps constant.
uintptr_t *gyre_arch_register(ucontext_t *context, int number);

#ifdef __cplusplus
}
#endif

#endif  // GYRE_ARCH_ARCH_H_
