// Wrappers for timers that notify in a new thread. glibc blocks every signal there, so the thread's
// first load could not take its fault. They also keep the timer's value alive.

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/libc.h"
#include "core/base/table.h"
#include "core/life/retain.h"

typedef struct {
  void (*function)(union sigval);
  union sigval value;
  bool retained;
} notification;

// A thread may start after its timer is deleted, so it is given a number that is never reused.
static pthread_mutex_t timers_lock = PTHREAD_MUTEX_INITIALIZER;
static gyre_table notification_by_number, number_by_timer;
static uintptr_t last_number;

static void lock_timers(void) { pthread_mutex_lock(&timers_lock); }
static void unlock_timers(void) { pthread_mutex_unlock(&timers_lock); }

static void *libc_timer_create, *libc_timer_delete;
#define CURRENT(name) ((typeof(name) *)gyre_find_version(&libc_##name, #name, "GLIBC_2.34"))

__attribute__((constructor(101))) static void prepare(void) {
  (void)CURRENT(timer_create);
  (void)CURRENT(timer_delete);
  pthread_atfork(lock_timers, unlock_timers, unlock_timers);
}

static void notify(union sigval number) {
  gyre_thread_attach();
  lock_timers();
  gyre_entry *entry = gyre_table_find(&notification_by_number, (uintptr_t)number.sival_ptr);
  notification found = entry ? *(notification *)entry->value : (notification){};
  unlock_timers();
  if (found.function) found.function(found.value);
}

static bool put(gyre_table *table, uintptr_t key, uintptr_t value) {
  gyre_entry *entry = gyre_table_add(table, key);
  if (entry) entry->value = value;
  return entry;
}

static uintptr_t take(gyre_table *table, uintptr_t key) {
  gyre_entry *entry = gyre_table_find(table, key);
  uintptr_t value = entry ? entry->value : 0;
  if (entry) gyre_table_remove(table, entry);
  return value;
}

static void discard(notification *self) {
  if (self && self->retained) gyre_release(self->value.sival_ptr);
  free(self);
}

// A child inherits no timers.
static void forget_timers(void) {
  for (size_t i = 0; i < notification_by_number.capacity; i++) {
    const gyre_entry *entry = &notification_by_number.entries[i];
    if (entry->key) discard((notification *)entry->value);
  }
  gyre_table_free(&notification_by_number);
  gyre_table_free(&number_by_timer);
}

// After the handler that makes Gyre usable in the child.
__attribute__((constructor(104))) static void forget_timers_at_fork(void) {
  pthread_atfork(nullptr, nullptr, forget_timers);
}

static bool enlist(timer_t timer, uintptr_t number, notification *self) {
  lock_timers();
  bool listed = put(&notification_by_number, number, (uintptr_t)self) &&
                put(&number_by_timer, (uintptr_t)timer, number);
  if (!listed) take(&notification_by_number, number);
  unlock_timers();
  return listed;
}

GYRE_API int timer_create(clockid_t clock, struct sigevent *restrict event,
                          timer_t *restrict timer) {
  if (!event || event->sigev_notify != SIGEV_THREAD) {
    return CURRENT(timer_create)(clock, event, timer);
  }
  void *value = event->sigev_value.sival_ptr;
  bool retained = gyre_is_object(value);
  notification *self = malloc(sizeof *self);
  if (!self || (retained && !gyre_retain(value))) {
    free(self);
    return errno = ENOMEM, -1;
  }
  *self = (notification){event->sigev_notify_function, event->sigev_value, retained};
  uintptr_t number = FETCH_ADD(&last_number, 1) + 1;
  struct sigevent indirect = *event;
  indirect.sigev_notify_function = notify;
  indirect.sigev_value.sival_ptr = (void *)number;
  int error = CURRENT(timer_create)(clock, &indirect, timer) ? errno : 0;
  if (!error && enlist(*timer, number, self)) return 0;
  if (!error) CURRENT(timer_delete)(*timer);
  discard(self);
  return errno = error ? error : ENOMEM, -1;
}

GYRE_API int timer_delete(timer_t timer) {
  lock_timers();
  uintptr_t number = timer ? take(&number_by_timer, (uintptr_t)timer) : 0;
  notification *self = number ? (notification *)take(&notification_by_number, number) : nullptr;
  unlock_timers();
  discard(self);
  return CURRENT(timer_delete)(timer);
}
