#include "core/base/guarded.h"

#include <setjmp.h>

#include "core/base/libc.h"

static THREAD_LOCAL sigjmp_buf *volatile recovery;

READS_ANY_MEMORY bool gyre_try_read(uintptr_t *to, const void *from, size_t count) {
  sigjmp_buf landing, *outer = recovery;
  if (sigsetjmp(landing, 0)) {
    recovery = outer;
    return false;
  }
  recovery = &landing;
  for (size_t i = 0; i < count; i++) to[i] = ((const volatile gyre_word *)from)[i];
  recovery = outer;
  return true;
}

void gyre_recover_from_guarded_read(const ucontext_t *context) {
  if (!recovery) return;
  gyre_set_signal_mask(SIG_SETMASK, &context->uc_sigmask, NULL);
  siglongjmp(*recovery, 1);
}
