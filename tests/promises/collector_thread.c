#include "tests/promises/collector_thread.h"

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static sem_t requests;
static atomic_int pending;

static void *serve(void *prepare) {
  for (;;) {
    if (sem_wait(&requests)) continue;
    if (prepare) elsewhere((void (*)(void))prepare);
    test_collect();
    pending--;
  }
  return nullptr;
}

void start_collector(void (*prepare)(void)) {
  pthread_t thread;
  sem_init(&requests, 0, 0);
  CHECK(!pthread_create(&thread, nullptr, serve, (void *)prepare));
}

void request_collection(void) {
  pending++;
  sem_post(&requests);
}

bool collection_is_pending(void) { return pending; }

void await_collection(void) {
  while (pending) nap(50);
}

static const uint64_t handshake_signal = 1 << (SIGURG - 1);

static void mask_handshakes(int how) {
  CHECK(!syscall(SYS_rt_sigprocmask, how, &handshake_signal, nullptr, sizeof handshake_signal));
}

void block_handshakes(void) { mask_handshakes(SIG_BLOCK); }
void unblock_handshakes(void) { mask_handshakes(SIG_UNBLOCK); }

bool handshake_is_pending(void) {
  sigset_t signals;
  return !sigpending(&signals) && sigismember(&signals, SIGURG);
}

void answer_handshake(void) { syscall(SYS_rt_sigsuspend, &(uint64_t){}, sizeof(uint64_t)); }
