// Wrappers that keep Gyre's two signals from being blocked.

#include <errno.h>

#include "core/base/libc.h"
#include "signals/actions.h"

GYRE_API int pthread_sigmask(int how, const sigset_t *restrict mask, sigset_t *restrict old) {
  sigset_t allowed;
  if (mask) {
    allowed = *mask;
    gyre_mask_for_kernel(&allowed);
  }
  int error = gyre_set_signal_mask(how, mask ? &allowed : NULL, old);
  if (!error && old) gyre_mask_for_program(old);
  return error;
}

GYRE_API int sigprocmask(int how, const sigset_t *restrict mask, sigset_t *restrict old) {
  int error = pthread_sigmask(how, mask, old);
  if (error) errno = error;
  return error ? -1 : 0;
}
