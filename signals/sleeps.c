// Wrappers for the calls that a signal would cut short even under SA_RESTART. Each runs in a
// blocking region, where Gyre sends none.

#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

#include "core/base/libc.h"

// The arguments travel in an array on the stack, which keeps the objects among them alive.
#define WRAP(type, name, parameters, arguments, ...)                                    \
  DECLARE_LIBC(name);                                                                   \
  static void *call_##name(void *words) {                                               \
    __attribute__((unused)) const uintptr_t *a = words;                                 \
    return (void *)(intptr_t)LIBC(name) arguments;                                      \
  }                                                                                     \
  GYRE_API type name parameters {                                                       \
    return (type)(intptr_t)gyre_call_blocking(call_##name, (uintptr_t[]){__VA_ARGS__}); \
  }
#define WORD(value) ((uintptr_t)(value))
#define POINTER(index) ((void *)a[index])

WRAP(unsigned, sleep, (unsigned seconds), (a[0]), seconds)
WRAP(int, usleep, (useconds_t microseconds), (a[0]), microseconds)
WRAP(int, pause, (void), (), 0)
WRAP(int, nanosleep, (const struct timespec *time, struct timespec *left), (POINTER(0), POINTER(1)),
     WORD(time), WORD(left))
WRAP(int, poll, (struct pollfd * files, nfds_t count, int timeout), (POINTER(0), a[1], a[2]),
     WORD(files), count, timeout)
