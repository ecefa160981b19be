// Wrappers that keep Gyre's two signals from being blocked or taken.

#include <errno.h>
#include <sys/signalfd.h>

#include "core/base/libc.h"
#include "signals/actions.h"

DECLARE_LIBC(signalfd);
DECLARE_LIBC(pthread_attr_setsigmask_np);

const sigset_t *gyre_filter_mask(const sigset_t *mask, sigset_t *copy) {
  if (!mask) return nullptr;
  *copy = *mask;
  gyre_mask_for_kernel(copy);
  return copy;
}

GYRE_API int pthread_sigmask(int how, const sigset_t *restrict mask, sigset_t *restrict old) {
  int error = gyre_set_signal_mask(how, gyre_filter_mask(mask, &(sigset_t){}), old);
  if (!error && old) gyre_mask_for_program(old);
  return error;
}

GYRE_API int sigprocmask(int how, const sigset_t *restrict mask, sigset_t *restrict old) {
  int error = pthread_sigmask(how, mask, old);
  if (error) errno = error;
  return error ? -1 : 0;
}

// The new thread's first load may be a fault.
GYRE_API int pthread_attr_setsigmask_np(pthread_attr_t *attributes, const sigset_t *mask) {
  return LIBC(pthread_attr_setsigmask_np)(attributes, gyre_filter_mask(mask, &(sigset_t){}));
}

// A read from the file would take a handshake's signal before the handler could.
GYRE_API int signalfd(int file, const sigset_t *mask, int flags) {
  return LIBC(signalfd)(file, gyre_filter_mask(mask, &(sigset_t){}), flags);
}
