// The floating-point and vector registers of a signal context. Since Linux 6.5 the floating-point
// area ends with the header of the vector state, which older system headers do not describe.

#include "arch/arch.h"

enum { VECTOR_MAGIC = 0x53465457, VECTOR_REGISTERS = 32 };

typedef struct {
  uint32_t magic;
  uint32_t size;
} record_header;

typedef struct {
  uint64_t vstart, vl, vtype, vcsr;
  uint64_t register_bytes;
  const char *registers;
} vector_state;

void gyre_arch_visit_vector_registers(const ucontext_t *context,
                                      void (*visit)(const void *begin, const void *end, void *arg),
                                      void *arg) {
  const union __riscv_mc_fp_state *fp = &context->uc_mcontext.__fpregs;
  visit(&fp->__d.__f, &fp->__d.__f + 1, arg);

  // The kernel puts this record first. Walking on to others would be unsafe under QEMU 7, which
  // leaves the header unwritten.
  const vector_state *vector = (const void *)(fp + 1);
  const record_header *header = (const record_header *)vector - 1;
  if (header->magic != VECTOR_MAGIC) return;
  visit(vector->registers, vector->registers + VECTOR_REGISTERS * vector->register_bytes, arg);
}
