// Gyre wraps some of libc's functions under their own names. This reaches the ones underneath.

#ifndef GYRE_CORE_BASE_LIBC_H_
#define GYRE_CORE_BASE_LIBC_H_

#include <signal.h>

#include "core/base/base.h"

void *gyre_find_in_libc(void **cache, const char *name);

// The same for a function that also has an older, incompatible version on some ports. Before glibc
// 2.36, dlsym prefers that one.
void *gyre_find_version(void **cache, const char *name, const char *version);

// DECLARE_LIBC(f), at file scope, lets that file call LIBC(f). The look-up happens at start-up, as
// a handler could not do it; or at the first call, if another constructor makes that earlier.
#define DECLARE_LIBC(name)                                          \
  static void *libc_##name;                                         \
  __attribute__((constructor(101))) static void find_##name(void) { \
    gyre_find_in_libc(&libc_##name, #name);                         \
  }                                                                 \
  static_assert(1, "")
#define LIBC(name) ((typeof(name) *)gyre_find_in_libc(&libc_##name, #name))

// pthread_sigmask and pthread_create as libc has them.
int gyre_set_signal_mask(int how, const sigset_t *mask, sigset_t *old);
int gyre_create_pthread(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                        void *argument);

// Blocks every signal that the program might handle, and returns the mask to restore.
sigset_t gyre_block_signals(void);

#endif  // GYRE_CORE_BASE_LIBC_H_
