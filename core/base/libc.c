#include "core/base/libc.h"

#include <dlfcn.h>

#include "core/base/report.h"

DECLARE_LIBC(pthread_sigmask);
DECLARE_LIBC(pthread_create);

void *gyre_find_in_libc(void **cache, const char *name) {
  void *function = LOAD_RELAXED(cache);
  if (function) return function;
  function = dlsym(RTLD_NEXT, name);
  // Nothing comes next when Gyre is behind libc in the search order, and so wraps nothing.
  if (!function) function = dlsym(RTLD_DEFAULT, name);
  if (!function) gyre_fatal("%s was not found: Gyre needs glibc as a shared library", name);
  STORE_RELAXED(cache, function);
  return function;
}

int gyre_set_signal_mask(int how, const sigset_t *mask, sigset_t *old) {
  return LIBC(pthread_sigmask)(how, mask, old);
}

int gyre_create_pthread(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                        void *argument) {
  return LIBC(pthread_create)(thread, attributes, start, argument);
}

sigset_t gyre_block_signals(void) {
  sigset_t all, old;
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);
  gyre_set_signal_mask(SIG_SETMASK, &all, &old);
  return old;
}
