// Wrappers that keep a thread's argument alive from pthread_create, and its result until it is
// joined or detached.

#include <errno.h>
#include <stdlib.h>

#include "core/base/libc.h"
#include "core/base/settings.h"
#include "core/heap/heap.h"
#include "core/life/retain.h"
#include "core/threads/checkers.h"

DECLARE_LIBC(pthread_exit);
DECLARE_LIBC(pthread_detach);
DECLARE_LIBC(pthread_join);
DECLARE_LIBC(pthread_tryjoin_np);
DECLARE_LIBC(pthread_timedjoin_np);
DECLARE_LIBC(pthread_clockjoin_np);

typedef struct result {
  pthread_t thread;
  void *object;
  struct result *next;
} result;

// Not one of Gyre's own locks: the collector never takes it.
static pthread_mutex_t results_lock = PTHREAD_MUTEX_INITIALIZER;
static result *results[256];

static void lock_results(void) { pthread_mutex_lock(&results_lock); }
static void unlock_results(void) { pthread_mutex_unlock(&results_lock); }
__attribute__((constructor(101))) static void guard_fork(void) {
  pthread_atfork(lock_results, unlock_results, unlock_results);
}

static result **bucket_of(pthread_t thread) {
  return &results[hash_word(thread) % COUNT_OF(results)];
}

static bool is_joinable(pthread_t thread) {
  pthread_attr_t attributes;
  int state = PTHREAD_CREATE_JOINABLE;
  if (pthread_getattr_np(thread, &attributes) == 0) {
    pthread_attr_getdetachstate(&attributes, &state);
    pthread_attr_destroy(&attributes);
  }
  return state == PTHREAD_CREATE_JOINABLE;
}

static void keep_result(void *object) {
  if (!gyre_is_object(object) || !gyre_retain(object)) return;
  lock_results();
  bool joinable = is_joinable(pthread_self());
  result *kept = joinable ? malloc(sizeof *kept) : nullptr, **bucket = bucket_of(pthread_self());
  if (kept) {
    *kept = (result){pthread_self(), object, *bucket};
    *bucket = kept;
  }
  unlock_results();
  if (!joinable) gyre_release(object);
}

// A joined thread's handle may be another's already, so the object must match too, if it is known.
static void *take_result(pthread_t thread, const void *object) {
  for (result **link = bucket_of(thread); *link; link = &(*link)->next) {
    result *kept = *link;
    if (kept->thread != thread || (object && kept->object != object)) continue;
    void *taken = kept->object;
    *link = kept->next;
    free(kept);
    return taken;
  }
  return nullptr;
}

typedef struct {
  void *(*start)(void *);
  void *argument;
  bool retained, attaches;
} launch;

static void *run_thread(void *argument) {
  launch self = *(launch *)argument;
  free(argument);
  gyre_ignore_races_for_life();
  if (self.attaches || self.retained) gyre_thread_attach();
  if (self.retained) gyre_release(self.argument);
  void *object = self.start(self.argument);
  gyre_keep_alive(self.argument);
  keep_result(object);
  return object;
}

static int create(typeof(pthread_create) *creator, pthread_t *thread,
                  const pthread_attr_t *attributes, launch wanted) {
  wanted.retained = gyre_is_object(wanted.argument);
  if (wanted.retained && !gyre_retain(wanted.argument)) return EAGAIN;
  launch *self = malloc(sizeof *self);
  if (self) *self = wanted;
  int error = self ? creator(thread, attributes, run_thread, self) : EAGAIN;
  if (error) {
    free(self);
    if (wanted.retained) gyre_release(wanted.argument);
  }
  return error;
}

static THREAD_LOCAL bool launch_is_wrapped;

// A library that is ahead of Gyre, as AddressSanitizer's is, sees the thread joined, so it must see
// it created. The pointer is to the first definition in the search order.
static int create_in_full_view(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*start)(void *), void *argument) {
  static typeof(pthread_create) *const volatile outermost = pthread_create;
  launch_is_wrapped = true;
  int error = outermost(thread, attributes, start, argument);
  launch_is_wrapped = false;
  return error;
}

int gyre_thread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                       void *argument) {
  return create(create_in_full_view, thread, attributes,
                (launch){start, argument, .attaches = true});
}

// The other plans let a thread hold objects with no barrier, which would have attached it.
GYRE_API int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*start)(void *), void *argument) {
  if (launch_is_wrapped) return gyre_create_pthread(thread, attributes, start, argument);
  bool attaches = gyre_chosen_plan() != GYRE_PLAN_CONCURRENT;
  return create(gyre_create_pthread, thread, attributes,
                (launch){start, argument, .attaches = attaches});
}

GYRE_API void pthread_exit(void *object) {
  keep_result(object);
  LIBC(pthread_exit)(object);
  unreachable();
}

GYRE_API int pthread_detach(pthread_t thread) {
  lock_results();
  int error = LIBC(pthread_detach)(thread);
  void *object = error ? nullptr : take_result(thread, nullptr);
  unlock_results();
  gyre_release(object);
  return error;
}

// Releasing attaches this thread first, and its stack holds the object from then on.
static int joined(int error, pthread_t thread, void *const *object, void **destination) {
  if (error) return error;
  if (in_heap((uintptr_t)*object)) {
    lock_results();
    void *kept = take_result(thread, *object);
    unlock_results();
    gyre_release(kept);
  }
  if (destination) *destination = *object;
  return 0;
}

GYRE_API int pthread_join(pthread_t thread, void **destination) {
  void *object;
  return joined(LIBC(pthread_join)(thread, &object), thread, &object, destination);
}

GYRE_API int pthread_tryjoin_np(pthread_t thread, void **destination) {
  void *object;
  return joined(LIBC(pthread_tryjoin_np)(thread, &object), thread, &object, destination);
}

GYRE_API int pthread_timedjoin_np(pthread_t thread, void **destination,
                                  const struct timespec *until) {
  void *object;
  return joined(LIBC(pthread_timedjoin_np)(thread, &object, until), thread, &object, destination);
}

GYRE_API int pthread_clockjoin_np(pthread_t thread, void **destination, clockid_t clock,
                                  const struct timespec *until) {
  void *object;
  int error = LIBC(pthread_clockjoin_np)(thread, &object, clock, until);
  return joined(error, thread, &object, destination);
}
