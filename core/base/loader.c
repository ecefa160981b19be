#include "core/base/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <time.h>

#include "core/base/libc.h"
#include "core/base/os.h"

// NULL if it was not found. Then nothing is lent, and dl_iterate_phdr alone takes it.
static pthread_mutex_t *mutex;

// The loader's lock on thread-local storage, or NULL. dlopen and dlclose take it before the other,
// and pthread_create takes it alone.
static pthread_mutex_t *storage_mutex;

// The lock is recursive, so a borrower has only to be named as its owner.
static enum { NONE, OFFERED, TAKEN } loan;
static pid_t lender;

static READS_ANY_MEMORY pid_t owner_of(const pthread_mutex_t *candidate) {
  return candidate ? LOAD_RELAXED(&candidate->__data.__owner) : 0;
}

static int read_depth(struct dl_phdr_info *, size_t, void *candidate) {
  return (int)((pthread_mutex_t *)candidate)->__data.__count | 1 << 30;
}

// glibc exports the loader's state but not its layout. The lock is the mutex there that this thread
// holds, and holds once more inside another dl_iterate_phdr. The lock on storage is the next
// member.
static READS_ANY_MEMORY int search(struct dl_phdr_info *module, size_t size, void *bounds) {
  char *begin = ((char **)bounds)[0], *end = ((char **)bounds)[1];
  const pid_t self = owner_id();
  for (char *at = begin; !mutex && at + sizeof *mutex <= end; at += alignof(pthread_mutex_t)) {
    pthread_mutex_t *candidate = (pthread_mutex_t *)at;
    if (candidate->__data.__owner == self &&
        dl_iterate_phdr(read_depth, candidate) == read_depth(module, size, candidate) + 1) {
      mutex = candidate;
      if (at + 2 * sizeof *mutex <= end && mutex[1].__data.__kind == mutex->__data.__kind)
        storage_mutex = mutex + 1;
    }
  }
  return 1;
}

__attribute__((constructor(101))) static void find_mutex(void) {
  char *state = dlsym(RTLD_DEFAULT, "_rtld_global");
  const Elf64_Sym *symbol = nullptr;
  if (state && dladdr1(state, &(Dl_info){}, (void **)&symbol, RTLD_DL_SYMENT) && symbol) {
    dl_iterate_phdr(search, (char *[]){state, state + symbol->st_size});
  }
}

// An offer wakes nobody, so waits are in slices. For a moment, here and in unlocking, the lock has
// no owner, and a profiler's handler that lists the libraries would wait for its own thread.
static bool lock_soon(pthread_mutex_t *wanted) {
  uint64_t deadline = gyre_now() + MILLISECOND;
  struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
  sigset_t mask = gyre_block_signals();
  bool locked = pthread_mutex_clocklock(wanted, CLOCK_MONOTONIC, &until) == 0;
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  return locked;
}

bool gyre_lock_loader(void) {
  bool borrowed = false;
  while (mutex && !lock_soon(mutex)) {
    borrowed = COMPARE_AND_SWAP(&loan, OFFERED, TAKEN);
    if (borrowed) STORE(&mutex->__data.__owner, owner_id());
  }
  return borrowed;
}

void gyre_unlock_loader(bool borrowed) {
  if (!mutex) return;
  sigset_t mask = gyre_block_signals();
  pthread_mutex_unlock(mutex);
  if (borrowed) {
    STORE(&mutex->__data.__owner, lender);
    STORE(&loan, OFFERED);
  }
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
}

bool gyre_holds_loader(void) {
  pid_t owner = owner_of(mutex);
  return owner && owner == owner_id();
}

static void *lend_during(void *argument) {
  gyre_job *self = argument;
  if (!gyre_holds_loader()) return self->run(self->argument), nullptr;
  sigset_t mask = gyre_block_signals();  // A handler would take the lock for its own.
  lender = owner_id();
  STORE(&loan, OFFERED);
  self->run(self->argument);
  while (!COMPARE_AND_SWAP(&loan, OFFERED, NONE)) sched_yield();
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  return nullptr;
}

static void take(void *wanted) { lock(wanted); }

void gyre_lock_lending_loader(gyre_lock *wanted) {
  if (!try_lock(wanted)) lend_during(&(gyre_job){take, wanted});
}

void gyre_wait_lending_loader(void (*wait)(void *), void *argument) {
  gyre_call_blocking(lend_during, &(gyre_job){wait, argument});
}

// The lock is recursive, so with it in hand pthread_create cannot wait for it.
bool gyre_create_thread_unless_loader_is_stuck(pthread_t *thread, void *(*run)(void *),
                                               void *argument) {
  while (storage_mutex && !lock_soon(storage_mutex)) {
    pid_t lister = owner_of(mutex);
    if (lister && lister != owner_of(storage_mutex)) return false;
  }
  int error = gyre_create_pthread(thread, nullptr, run, argument);
  if (storage_mutex) pthread_mutex_unlock(storage_mutex);
  return !error;
}

static void force_open(void) { *mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; }

void gyre_seize_loader(void) {
  for (uint64_t deadline = gyre_now() + SECOND; mutex && !lock_soon(mutex);) {
    if (gyre_now() >= deadline) force_open();
  }
}

void gyre_reset_loader_after_fork(void) {
  if (mutex) force_open();
  loan = NONE;
}
