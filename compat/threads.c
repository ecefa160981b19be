// Threads. A program often has libc before this library, so that Gyre's wrappers see none of its
// calls; the GC_pthread_* functions always reach them.

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>

#include "compat/compat.h"

typedef struct {
  void *top;
} stack_base;

typedef struct {
  void *(*start)(void *);
  void *argument;
} launch;

GYRE_API char *GC_stackbottom;

static THREAD_LOCAL bool is_registered, is_first_thread;
static char *first_stack_top;
static gyre_stack own_stack;  // While a cycle runs on a coroutine.

// Gyre finds the whole stack itself.
int GC_register_my_thread([[maybe_unused]] const void *base) {
  if (is_registered) return RESULT_DUPLICATE;
  gyre_thread_attach();
  is_registered = true;
  return RESULT_SUCCESS;
}

GYRE_API int GC_unregister_my_thread(void) {
  is_registered = false;
  gyre_thread_detach();
  return RESULT_SUCCESS;
}

GYRE_API int GC_thread_is_registered(void) { return is_registered; }

GYRE_API int GC_get_stack_base(stack_base *base) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes)) return RESULT_NO_MEMORY;
  void *low;
  size_t bytes;
  pthread_attr_getstack(&attributes, &low, &bytes);
  pthread_attr_destroy(&attributes);
  base->top = (char *)low + bytes;
  return RESULT_SUCCESS;
}

void compat_adopt_first_thread(void) {
  stack_base base = {nullptr};
  GC_get_stack_base(&base);
  GC_stackbottom = first_stack_top = base.top;
  is_first_thread = true;
  GC_register_my_thread(&base);
}

// A program with coroutines points GC_stackbottom at the stack that its first thread is on, and
// pushes the others as roots.
void compat_enter_coroutine(void) {
  if (!is_first_thread || GC_stackbottom == first_stack_top) return;
  const char *frame = __builtin_frame_address(0);
  own_stack = gyre_exchange_stack((gyre_stack){frame, GC_stackbottom});
  if (frame >= (const char *)own_stack.low && frame < (const char *)own_stack.high) {
    compat_leave_coroutine();
  }
}

void compat_leave_coroutine(void) {
  if (own_stack.high) gyre_exchange_stack(own_stack);
  own_stack = (gyre_stack){};
}

GYRE_API void *GC_get_my_stackbottom(stack_base *base) {
  GC_get_stack_base(base);
  return &is_registered;
}

GYRE_API void *GC_call_with_stack_base(void *(*call)(stack_base *, void *), void *argument) {
  stack_base base = {&base};
  void *volatile result = call(&base, argument);  // No tail call: this frame is the base.
  return result;
}

GYRE_API void *GC_do_blocking(void *(*call)(void *), void *argument) {
  return gyre_call_blocking(call, argument);
}

GYRE_API void *GC_call_with_gc_active(void *(*call)(void *), void *argument) {
  return gyre_call_unblocked(call, argument);
}

GYRE_API int GC_get_suspend_signal(void) { return gyre_handshake_signal(); }
ALIAS(GC_get_thr_restart_signal, GC_get_suspend_signal);

static void *run_registered(void *argument) {
  launch *self = argument;
  is_registered = true;
  return self->start(self->argument);
}

GYRE_API int GC_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*start)(void *), void *argument) {
  launch *self = gyre_alloc_conservative(sizeof *self);
  if (!self) return EAGAIN;
  *self = (launch){start, argument};
  return gyre_thread_create(thread, attributes, run_registered, self);
}

GYRE_API int GC_pthread_join(pthread_t thread, void **result) {
  return pthread_join(thread, result);
}

GYRE_API int GC_pthread_sigmask(int how, const sigset_t *mask, sigset_t *old) {
  return pthread_sigmask(how, mask, old);
}

GYRE_API int GC_pthread_detach(pthread_t thread) { return pthread_detach(thread); }
GYRE_API int GC_pthread_cancel(pthread_t thread) { return pthread_cancel(thread); }
GYRE_API void GC_pthread_exit(void *result) { pthread_exit(result); }
GYRE_API void *GC_dlopen(const char *path, int mode) { return dlopen(path, mode); }
