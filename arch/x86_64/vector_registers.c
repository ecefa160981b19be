// The vector registers of a signal context: an FXSAVE image, usually extended by XSAVE. The kernel
// writes XSAVE's standard format, and a component that is not in use is left as stale stack.

#include <cpuid.h>
#include <signal.h>
#include <stdatomic.h>

#include "arch/arch.h"

// The XSAVE components that can hold a pointer. A compiler may spill one to a mask register.
enum { X87 = 0, XMM = 1, YMM_HIGH = 2, MASKS = 5, ZMM_HIGH = 6, ZMM_16_TO_31 = 7, COMPONENTS };
static const int extended_components[] = {YMM_HIGH, MASKS, ZMM_HIGH, ZMM_16_TO_31};

enum { XSAVE_CPUID_LEAF = 0xd, SOFTWARE_BYTES_OFFSET = 464 };

typedef struct {
  uint32_t offset;
  uint32_t size;
} extent;

// Remembered, because a hypervisor takes microseconds to answer CPUID. Relaxed order is enough:
// each entry is one word, and all threads compute the same value.
static extent component_extent(int component) {
  static _Atomic uint64_t known[COMPONENTS];
  uint64_t packed = atomic_load_explicit(&known[component], memory_order_relaxed);
  if (packed == 0) {
    uint32_t size, offset, ecx, edx;
    __cpuid_count(XSAVE_CPUID_LEAF, component, size, offset, ecx, edx);
    packed = (uint64_t)offset << 32 | size;
    atomic_store_explicit(&known[component], packed, memory_order_relaxed);
  }
  return (extent){.offset = (uint32_t)(packed >> 32), .size = (uint32_t)packed};
}

static uint64_t components_in_use(const char *image) {
  const struct _fpx_sw_bytes *software = (const void *)(image + SOFTWARE_BYTES_OFFSET);
  if (software->magic1 != FP_XSTATE_MAGIC1) return 1 << X87 | 1 << XMM;
  const struct _xstate *xsave = (const void *)image;
  return xsave->xstate_hdr.xstate_bv & software->xstate_bv;
}

void gyre_arch_visit_vector_registers(const ucontext_t *context,
                                      void (*visit)(const void *begin, const void *end, void *arg),
                                      void *arg) {
  const struct _libc_fpstate *legacy = context->uc_mcontext.fpregs;
  if (legacy == nullptr) return;
  const char *image = (const char *)legacy;
  uint64_t in_use = components_in_use(image);

  if (in_use & 1 << X87) visit(&legacy->_st, &legacy->_st + 1, arg);
  if (in_use & 1 << XMM) visit(&legacy->_xmm, &legacy->_xmm + 1, arg);
  for (size_t i = 0; i < sizeof extended_components / sizeof *extended_components; i++) {
    if (!(in_use & 1 << extended_components[i])) continue;
    extent saved = component_extent(extended_components[i]);
    visit(image + saved.offset, image + saved.offset + saved.size, arg);
  }
}
