// Wrappers for the calls that a signal would cut short even under SA_RESTART; see signal(7).

#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/msg.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#include "signals/wrap.h"

WRAP(unsigned, sleep, (unsigned, seconds));
WRAP(int, usleep, (useconds_t, microseconds));
WRAP(int, nanosleep, (const struct timespec *, time), (struct timespec *, left));
WRAP(int, clock_nanosleep, (clockid_t, clock), (int, flags), (const struct timespec *, time),
     (struct timespec *, left));
WRAP(int, thrd_sleep, (const struct timespec *, time), (struct timespec *, left));

WRAP(int, poll, (struct pollfd *, files), (nfds_t, count), (int, timeout));
WRAP(int, ppoll, (struct pollfd *, files), (nfds_t, count), (const struct timespec *, timeout),
     (const sigset_t *, mask));
WRAP(int, select, (int, count), (fd_set *, readable), (fd_set *, writable), (fd_set *, urgent),
     (struct timeval *, timeout));
WRAP(int, pselect, (int, count), (fd_set *, readable), (fd_set *, writable), (fd_set *, urgent),
     (const struct timespec *, timeout), (const sigset_t *, mask));
WRAP(int, epoll_wait, (int, file), (struct epoll_event *, events), (int, count), (int, timeout));
WRAP(int, epoll_pwait, (int, file), (struct epoll_event *, events), (int, count), (int, timeout),
     (const sigset_t *, mask));
WRAP(int, epoll_pwait2, (int, file), (struct epoll_event *, events), (int, count),
     (const struct timespec *, timeout), (const sigset_t *, mask));

// What _FORTIFY_SOURCE turns two of those into.
int __poll_chk(struct pollfd *, nfds_t, int, size_t);
int __ppoll_chk(struct pollfd *, nfds_t, const struct timespec *, const sigset_t *, size_t);
WRAP(int, __poll_chk, (struct pollfd *, files), (nfds_t, count), (int, timeout), (size_t, room));
WRAP(int, __ppoll_chk, (struct pollfd *, files), (nfds_t, count),
     (const struct timespec *, timeout), (const sigset_t *, mask), (size_t, room));

WRAP(int, sigsuspend, (const sigset_t *, mask));
WRAP(int, sigwait, (const sigset_t *, wanted), (int *, signal));
WRAP(int, sigwaitinfo, (const sigset_t *, wanted), (siginfo_t *, info));
WRAP(int, sigtimedwait, (const sigset_t *, wanted), (siginfo_t *, info),
     (const struct timespec *, timeout));

WRAP(int, sem_timedwait, (sem_t *, semaphore), (const struct timespec *, until));
WRAP(int, sem_clockwait, (sem_t *, semaphore), (clockid_t, clock),
     (const struct timespec *, until));

WRAP(ssize_t, msgrcv, (int, queue), (void *, message), (size_t, bytes), (long, kind), (int, flags));
WRAP(int, msgsnd, (int, queue), (const void *, message), (size_t, bytes), (int, flags));
WRAP(int, semop, (int, set), (struct sembuf *, steps), (size_t, count));
WRAP(int, semtimedop, (int, set), (struct sembuf *, steps), (size_t, count),
     (const struct timespec *, timeout));

DECLARE_LIBC(pause);
static void *call_pause(void *) { return (void *)(intptr_t)LIBC(pause)(); }
GYRE_API __attribute__((weak)) int pause(void) {
  return (int)(intptr_t)gyre_call_blocking(call_pause, nullptr);
}
