// Calls that block while cycles run.

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <threads.h>
#include <unistd.h>

#include "tests/process/workload.h"

int __poll_chk(struct pollfd *, nfds_t, int, size_t);
int __ppoll_chk(struct pollfd *, nfds_t, const struct timespec *, const sigset_t *, size_t);
ssize_t __recv_chk(int, void *, size_t, size_t, int);
ssize_t __recvfrom_chk(int, void *, size_t, size_t, int, struct sockaddr *, socklen_t *);

enum { NAP_MS = 10, NAP_US = NAP_MS * 1000 };
static const struct timespec nap = {.tv_nsec = NAP_US * 1000};

static struct timespec after_nap(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_nsec += nap.tv_nsec;
  return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

// Repeats the check until a whole cycle has fallen within one call.
#define CHECK_ACROSS_A_CYCLE(condition)          \
  for (bool spanned = false; !spanned;) {        \
    uint64_t before = test_stats().cycles;       \
    CHECK(condition);                            \
    spanned = test_stats().cycles >= before + 2; \
  }
#define FAILS_WITH(error, call) ((call) == -1 && errno == (error))

// With an empty heap, cycles are short enough to fit in a nap.
static void start_short_cycles(void) {
  gyre_thread_attach();
  test_start_collecting();
}

SCENARIO(Sleeps, RunTheirTime) {
  start_short_cycles();
  CHECK_ACROSS_A_CYCLE(sleep(1) == 0);
  CHECK_ACROSS_A_CYCLE((errno = EDOM, usleep(NAP_US) == 0 && errno == EDOM));
  CHECK_ACROSS_A_CYCLE(nanosleep(&nap, nullptr) == 0);
  CHECK_ACROSS_A_CYCLE(clock_nanosleep(CLOCK_MONOTONIC, 0, &nap, nullptr) == 0);
  CHECK_ACROSS_A_CYCLE(thrd_sleep(&nap, nullptr) == 0);
}

SCENARIO(Sleeps, PollsTimeOut) {
  start_short_cycles();
  sigset_t none;
  sigemptyset(&none);
  int epoll = epoll_create1(0);
  struct epoll_event event;
  CHECK_ACROSS_A_CYCLE(poll(nullptr, 0, NAP_MS) == 0);
  CHECK_ACROSS_A_CYCLE(ppoll(nullptr, 0, &nap, &none) == 0);
  CHECK_ACROSS_A_CYCLE(__poll_chk(nullptr, 0, NAP_MS, 0) == 0);
  CHECK_ACROSS_A_CYCLE(__ppoll_chk(nullptr, 0, &nap, nullptr, 0) == 0);
  CHECK_ACROSS_A_CYCLE(select(0, nullptr, nullptr, nullptr, &(struct timeval){0, NAP_US}) == 0);
  CHECK_ACROSS_A_CYCLE(pselect(0, nullptr, nullptr, nullptr, &nap, &none) == 0);
  CHECK_ACROSS_A_CYCLE(epoll_wait(epoll, &event, 1, NAP_MS) == 0);
  CHECK_ACROSS_A_CYCLE(epoll_pwait(epoll, &event, 1, NAP_MS, &none) == 0);
  CHECK_ACROSS_A_CYCLE(epoll_pwait2(epoll, &event, 1, &nap, &none) == 0 || errno == ENOSYS);
}

SCENARIO(Sleeps, TimedWaitsTimeOut) {
  start_short_cycles();
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGALRM);
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, sigtimedwait(&all, nullptr, &nap)));
  sem_t *semaphore = gyre_alloc_bytes(sizeof *semaphore);
  sem_init(semaphore, 0, 0);
  struct timespec until;
  CHECK_ACROSS_A_CYCLE(
      (until = after_nap(), FAILS_WITH(ETIMEDOUT, sem_timedwait(semaphore, &until))));
  CHECK_ACROSS_A_CYCLE((until = after_nap(),
                        FAILS_WITH(ETIMEDOUT, sem_clockwait(semaphore, CLOCK_REALTIME, &until))));
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  CHECK_ACROSS_A_CYCLE(
      (until = after_nap(), pthread_cond_timedwait(&condition, &mutex, &until) == ETIMEDOUT));
}

SCENARIO(Sleeps, SocketsTimeOut) {
  start_short_cycles();
  int pair[2];
  char byte;
  CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
  struct timeval timeout = {0, NAP_US};
  CHECK(!setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout));
  CHECK(!setsockopt(pair[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout));
  struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1}, .msg_iovlen = 1};
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, recv(pair[0], &byte, 1, 0)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, __recv_chk(pair[0], &byte, 1, 1, 0)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, recvfrom(pair[0], &byte, 1, 0, nullptr, nullptr)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, recvmsg(pair[0], &message, 0)));
  CHECK_ACROSS_A_CYCLE(
      FAILS_WITH(EAGAIN, __recvfrom_chk(pair[0], &byte, 1, 1, 0, nullptr, nullptr)));
  struct mmsghdr messages = {.msg_hdr = message};
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, recvmmsg(pair[0], &messages, 1, 0, nullptr)));
  while (send(pair[0], "x", 1, MSG_DONTWAIT) == 1) continue;
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, send(pair[0], "x", 1, 0)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, sendmsg(pair[0], &message, 0)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, sendto(pair[0], "x", 1, 0, nullptr, 0)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, sendmmsg(pair[0], &messages, 1, 0)));
}

static int new_impatient_socket(void) {
  int file = socket(AF_UNIX, SOCK_STREAM, 0);
  CHECK(file >= 0);
  struct timeval timeout = {0, NAP_US};
  CHECK(!setsockopt(file, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout));
  CHECK(!setsockopt(file, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout));
  return file;
}

SCENARIO(Sleeps, ConnectionsTimeOut) {
  start_short_cycles();
  int listener = new_impatient_socket(), first = new_impatient_socket();
  struct sockaddr_un name = {.sun_family = AF_UNIX};
  struct sockaddr *address = (struct sockaddr *)&name;
  socklen_t length = sizeof name;
  CHECK(!bind(listener, address, sizeof name.sun_family) && !listen(listener, 0));  // Any name.
  CHECK(!getsockname(listener, address, &length));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, accept(listener, nullptr, nullptr)));
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, accept4(listener, nullptr, nullptr, 0)));
  CHECK(!connect(first, address, length));  // It fills the queue.
  int second = new_impatient_socket();
  CHECK_ACROSS_A_CYCLE(FAILS_WITH(EAGAIN, connect(second, address, length)));
}

static void *receive_message(void *queue) {
  long *message = gyre_alloc_bytes(2 * sizeof(long));
  return (void *)(intptr_t)(msgrcv(*(int *)queue, message, sizeof(long), 0, 0) > 0 &&
                            message[1] == 42);
}

SCENARIO(Sleeps, SystemVWaitsGoOn) {
  start_short_cycles();
  int queue = msgget(IPC_PRIVATE, 0600), set = semget(IPC_PRIVATE, 1, 0600);
  pthread_t receiver = start_thread(receive_message, &queue);
  bool timed_out = true;
  CHECK_ACROSS_A_CYCLE((
      timed_out &= FAILS_WITH(EAGAIN, semtimedop(set, &(struct sembuf){0, -1, 0}, 1, &nap)), true));
  msgsnd(queue, (long[]){1, 42}, sizeof(long), 0);
  bool received = join_thread(receiver);
  // They outlive the process, so they go before anything can fail.
  msgctl(queue, IPC_RMID, nullptr);
  semctl(set, 0, IPC_RMID);
  CHECK(timed_out && received);
}

static int full_queue, empty_set;

static void *send_and_take(void *) {
  gyre_thread_attach();
  return (void *)(intptr_t)(!msgsnd(full_queue, (long[]){1, 42}, sizeof(long), 0) &&
                            !semop(empty_set, &(struct sembuf){0, -1, 0}, 1));
}

static void let_cycles_pass(void) {
  for (uint64_t before = test_stats().cycles; test_stats().cycles < before + 20;) usleep(1000);
}

SCENARIO(Sleeps, SystemVSendsGoOn) {
  start_short_cycles();
  full_queue = msgget(IPC_PRIVATE, 0600), empty_set = semget(IPC_PRIVATE, 1, 0600);
  long message[2] = {1};
  while (!msgsnd(full_queue, message, sizeof(long), IPC_NOWAIT)) continue;
  pthread_t sender = start_thread(send_and_take, nullptr);
  let_cycles_pass();
  msgrcv(full_queue, message, sizeof(long), 0, 0);
  let_cycles_pass();
  semop(empty_set, &(struct sembuf){0, 1, 0}, 1);
  bool went_on = join_thread(sender);
  msgctl(full_queue, IPC_RMID, nullptr);
  semctl(empty_set, 0, IPC_RMID);
  CHECK(went_on);
}

static void *sleep_by_system_call(void *) {
  return (void *)syscall(SYS_ppoll, nullptr, 0, &(struct timespec){0, nap.tv_nsec}, nullptr, 0);
}

SCENARIO(Sleeps, ABlockingRegionCoversTheRest) {
  start_short_cycles();
  while (sleep_by_system_call(nullptr) == 0) continue;
  CHECK(errno == EINTR);
  CHECK_ACROSS_A_CYCLE(gyre_call_blocking(sleep_by_system_call, nullptr) == 0);
}

static sigjmp_buf landing;
static atomic_int stage;

static void use_heap(int) { work_until_fault(); }

static void jump(int signal) { siglongjmp(landing, signal); }

static void *wait_for_signals(void *unused) {
  node *held = new_list();
  sigset_t user, others;
  sigemptyset(&user);
  sigaddset(&user, SIGUSR1);
  sigfillset(&others);
  sigdelset(&others, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &user, nullptr);
  stage = 1;
  CHECK(FAILS_WITH(EINTR, sigsuspend(&others)));
  stage = 2;
  CHECK(sigwaitinfo(&user, nullptr) == SIGUSR1);
  if (!sigsetjmp(landing, 1)) {
    stage = 3;
    pause();
    CHECK(!"pause returned");
  }
  work_until_fault();
  check_list(held);
  return unused;
}

SCENARIO(Sleeps, EndWithTheProgramsSignals) {
  signal(SIGUSR1, use_heap);
  signal(SIGUSR2, jump);
  start_workload();
  pthread_t waiter = start_thread(wait_for_signals, nullptr);
  for (int next = 1; next <= 3; next++) {
    while (stage < next) work_a_little();
    work_until_moved();
    CHECK(stage == next);
    pthread_kill(waiter, next < 3 ? SIGUSR1 : SIGUSR2);
  }
  join_thread(waiter);
}

// The signal lands anywhere on the way into and out of the blocking region.
SCENARIO(Sleeps, MayBeJumpedOutOfAtAnyPoint) {
  start_workload();
  signal(SIGUSR2, jump);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR2};
  event._sigev_un._tid = gettid();
  timer_t timer;
  CHECK(!timer_create(CLOCK_MONOTONIC, &event, &timer));
  for (volatile int round = is_emulated() ? 300 : 2000; round; round--) {
    if (sigsetjmp(landing, 1)) continue;
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 20000}, nullptr);
    for (;;) poll(nullptr, 0, 0);
  }
  work_until_fault();
}

SCENARIO(Sleeps, AnIdleProcessIsLeftAlone) {
  build_lists();
  test_litter(16 * MIB);
  // A quiet second: this thread's own sleep is the one switch.
  for (long before = -2; times_woken() > before + 1;) {
    before = times_woken();
    sleep(1);
  }
  check_all_lists();
}

enum { PIPE_FULL = 65536 };
static int to_reader[2], from_writer[2];
static atomic_int blocked;
static _Atomic uintptr_t futex_word;

static void *read_into_objects(void *unused) {
  char *first = gyre_alloc_bytes(4), *second = gyre_alloc_bytes(4);
  test_litter(4096);
  blocked++;
  CHECK(read(to_reader[0], first, 4) == 4 && !memcmp(first, "abcd", 4));
  CHECK(readv(to_reader[0], (struct iovec[]){{first, 4}, {second, 4}}, 2) == 8);
  CHECK(!memcmp(first, "efgh", 4) && !memcmp(second, "ijkl", 4));
  return unused;
}

static void *write_from_object(void *unused) {
  char *text = memcpy(gyre_alloc_bytes(4), "mnop", 4);
  test_litter(4096);
  blocked++;
  CHECK(write(from_writer[1], text, 4) == 4);
  return unused;
}

static void *wait_on_object(void *unused) {
  atomic_uint *word = gyre_alloc_bytes(sizeof *word);
  gyre_release(gyre_retain(word));  // Publishes it.
  futex_word = test_disguise(word);
  blocked++;
  while (!*word)
    CHECK(!syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, 0, nullptr) || errno == EAGAIN);
  return unused;
}

SCENARIO(Blocked, SystemCallsKeepTheirObjects) {
  start_workload();
  static char filler[PIPE_FULL];
  CHECK(!pipe(to_reader) && !pipe(from_writer));
  CHECK(write(from_writer[1], filler, PIPE_FULL) == PIPE_FULL);
  pthread_t threads[] = {start_thread(read_into_objects, nullptr),
                         start_thread(write_from_object, nullptr),
                         start_thread(wait_on_object, nullptr)};
  while (blocked < 3) work_a_little();
  work_until_fault();
  CHECK(write(to_reader[1], "abcd", 4) == 4);
  work_until_fault();
  CHECK(write(to_reader[1], "efghijkl", 8) == 8);
  CHECK(read(from_writer[0], filler, PIPE_FULL) == PIPE_FULL);
  CHECK(read(from_writer[0], filler, 4) == 4 && !memcmp(filler, "mnop", 4));
  atomic_uint *word = test_reveal(futex_word);
  *word = 1;
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
  for (int i = 0; i < 3; i++) join_thread(threads[i]);
}
