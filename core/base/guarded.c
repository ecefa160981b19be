#include "core/base/guarded.h"

#include <setjmp.h>

#include "core/base/libc.h"

typedef struct {
  sigjmp_buf landing;
  uintptr_t begin;
  size_t bytes;
} guard;

static THREAD_LOCAL guard *volatile current;

READS_ANY_MEMORY bool gyre_try_read(uintptr_t *to, const void *from, size_t count) {
  guard self, *outer = current;
  self.begin = (uintptr_t)from;
  self.bytes = count * sizeof *to;
  if (sigsetjmp(self.landing, 0)) {
    current = outer;
    return false;
  }
  current = &self;
  for (size_t i = 0; i < count; i++) to[i] = ((const volatile gyre_word *)from)[i];
  current = outer;
  return true;
}

// A handler of the program's may have interrupted the read, and faulted itself. The kernel gives no
// address for one that no page could have.
void gyre_recover_from_guarded_read(const ucontext_t *context, uintptr_t address) {
  if (!current || (address && address - current->begin >= current->bytes)) return;
  gyre_set_signal_mask(SIG_SETMASK, &context->uc_sigmask, nullptr);
  siglongjmp(current->landing, 1);
}
