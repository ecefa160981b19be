#include "core/base/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <time.h>
#include <unistd.h>

#include "core/base/os.h"

// NULL if it was not found. Then nothing is lent, and dl_iterate_phdr alone takes it.
static pthread_mutex_t *mutex;

// The lock is recursive, so a borrower has only to be named as its owner.
static enum { NONE, OFFERED, TAKEN } loan;
static pid_t lender;

static READS_ANY_MEMORY bool is_mine(const pthread_mutex_t *candidate) {
  return LOAD_RELAXED(&candidate->__data.__owner) == gettid();
}

static int read_depth(struct dl_phdr_info *module, size_t size, void *candidate) {
  (void)module, (void)size;
  return (int)((pthread_mutex_t *)candidate)->__data.__count | 1 << 30;
}

// glibc exports the loader's state but not its layout. The lock is the mutex there that this thread
// holds, and holds once more inside another dl_iterate_phdr.
static READS_ANY_MEMORY int search(struct dl_phdr_info *module, size_t size, void *bounds) {
  char *begin = ((char **)bounds)[0], *end = ((char **)bounds)[1];
  const pid_t self = gettid();
  for (char *at = begin; !mutex && at + sizeof *mutex <= end; at += _Alignof(pthread_mutex_t)) {
    pthread_mutex_t *candidate = (pthread_mutex_t *)at;
    if (candidate->__data.__owner == self &&
        dl_iterate_phdr(read_depth, candidate) == read_depth(module, size, candidate) + 1) {
      mutex = candidate;
    }
  }
  return 1;
}

__attribute__((constructor(101))) static void find_mutex(void) {
  char *state = dlsym(RTLD_DEFAULT, "_rtld_global");
  const Elf64_Sym *symbol = NULL;
  if (state && dladdr1(state, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT) && symbol) {
    dl_iterate_phdr(search, (char *[]){state, state + symbol->st_size});
  }
}

// An offer wakes nobody, so the wait is in slices.
static bool lock_soon(void) {
  uint64_t deadline = gyre_now() + MILLISECOND;
  struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
  return pthread_mutex_clocklock(mutex, CLOCK_MONOTONIC, &until) == 0;
}

bool gyre_lock_loader(void) {
  bool borrowed = false;
  while (mutex && !lock_soon()) {
    borrowed = COMPARE_AND_SWAP(&loan, OFFERED, TAKEN);
    if (borrowed) STORE(&mutex->__data.__owner, gettid());
  }
  return borrowed;
}

void gyre_unlock_loader(bool borrowed) {
  if (mutex) pthread_mutex_unlock(mutex);
  if (!borrowed) return;
  STORE(&mutex->__data.__owner, lender);
  STORE(&loan, OFFERED);
}

void gyre_lock_lending_loader(gyre_lock *wanted) {
  if (try_lock(wanted)) return;
  bool lends = mutex && is_mine(mutex);
  if (lends) {
    lender = gettid();
    STORE(&loan, OFFERED);
  }
  lock(wanted);
  while (lends && !COMPARE_AND_SWAP(&loan, OFFERED, NONE)) sched_yield();
}

// A callback that has yet to ask for a collection is given a while to end, or to ask.
bool gyre_loader_waits_for_me(void) {
  for (int naps = 0; mutex && LOAD_RELAXED(&mutex->__data.__owner) && naps < 1000; naps++) {
    if (is_mine(mutex) || LOAD(&loan) != NONE) return true;
    gyre_sleep_until(gyre_now() + 100 * MICROSECOND);
  }
  return false;
}

void gyre_reset_loader_after_fork(void) {
  if (mutex) *mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  loan = NONE;
}
