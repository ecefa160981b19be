// The vector registers of a signal context: a list of tagged records, which goes on in a second
// area when it outgrows the first.

#include <signal.h>

#include "arch/arch.h"

void gyre_arch_visit_vector_registers(const ucontext_t *context,
                                      void (*visit)(const void *begin, const void *end, void *arg),
                                      void *arg) {
  const unsigned char *record = context->uc_mcontext.__reserved;
  for (;;) {
    const struct _aarch64_ctx *head = (const void *)record;
    switch (head->magic) {
      case 0:
        return;
      case EXTRA_MAGIC:  // Always the last record of the first area.
        record = (const void *)((const struct extra_context *)head)->datap;
        continue;
      case FPSIMD_MAGIC: {
        const struct fpsimd_context *fpsimd = (const void *)record;
        visit(&fpsimd->vregs, &fpsimd->vregs + 1, arg);
        break;
      }
      case SVE_MAGIC: {  // It has no registers unless the thread has used SVE lately.
        size_t quadwords = sve_vq_from_vl(((const struct sve_context *)head)->vl);
        if (head->size < SVE_SIG_CONTEXT_SIZE(quadwords)) break;
        const unsigned char *begin = record + SVE_SIG_ZREGS_OFFSET;
        visit(begin, begin + SVE_SIG_ZREGS_SIZE(quadwords), arg);
        break;
      }
      default:
        break;
    }
    record += head->size;
  }
}
