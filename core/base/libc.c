#include "core/base/libc.h"

#include <dlfcn.h>
#include <unistd.h>

#include "core/base/report.h"

DECLARE_LIBC(pthread_sigmask);
DECLARE_LIBC(pthread_create);

void *gyre_find_in_libc(void **cache, const char *name) {
  void *function = LOAD_RELAXED(cache);
  if (function) return function;
  function = dlsym(RTLD_NEXT, name);
  // Nothing comes next when Gyre is behind libc in the search order, and so wraps nothing.
  if (!function) function = dlsym(RTLD_DEFAULT, name);
  if (!function) {  // Not gyre_fatal, whose backtrace and abort would come back here.
    gyre_print("fatal: Gyre needs glibc 2.35 or later as a shared library: link without -static");
    _exit(127);
  }
  STORE_RELAXED(cache, function);
  return function;
}

void *gyre_find_version(void **cache, const char *name, const char *version) {
  void *function = LOAD_RELAXED(cache) ? nullptr : dlvsym(RTLD_NEXT, name, version);
  if (function) STORE_RELAXED(cache, function);
  return gyre_find_in_libc(cache, name);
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
