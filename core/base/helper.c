#include "core/base/helper.h"

#include <sched.h>
#include <unistd.h>

#include "core/base/libc.h"
#include "core/base/loader.h"
#include "core/base/os.h"

DECLARE_LIBC(pthread_detach);

enum { ABSENT, STARTING, STARTED };

bool gyre_helper_exists(const gyre_helper *helper) { return LOAD(&helper->state) != ABSENT; }
bool gyre_helper_has_started(const gyre_helper *helper) { return LOAD(&helper->state) == STARTED; }

// Its creator names it too, but may lose its core first, and a trace would have the wrong name.
static void *begin(void *argument) {
  const gyre_helper *self = argument;
  pthread_setname_np(pthread_self(), self->name);
  return self->run(nullptr);
}

// Runs in a blocking region. It may wait for malloc's lock or the loader's, whose holder a stop
// is keeping, and with its signals blocked this thread could never answer that stop.
static void *create(void *argument) {
  gyre_helper *self = argument;
  return gyre_create_thread_unless_loader_is_stuck(&self->thread, begin, self) ? self : nullptr;
}

bool gyre_start_helper(gyre_helper *helper, const char *name, void *(*run)(void *)) {
  if (gyre_helper_exists(helper) || !COMPARE_AND_SWAP(&helper->state, ABSENT, STARTING))
    return true;
  helper->name = name;
  helper->run = run;
  sigset_t mask = gyre_block_signals();
  bool started = gyre_call_blocking(create, helper);
  gyre_set_signal_mask(SIG_SETMASK, &mask, nullptr);
  if (started) {
    cpu_set_t cores;  // Its creator may be a helper, which has fewer.
    if (!sched_getaffinity(getpid(), sizeof cores, &cores))
      pthread_setaffinity_np(helper->thread, sizeof cores, &cores);
    pthread_setname_np(helper->thread, name);
    LIBC(pthread_detach)(helper->thread);
  }
  STORE(&helper->state, started ? STARTED : ABSENT);
  return started;
}

// It gets the first thread's other cores, so it never strays from those that the program may use.
void gyre_keep_helper_away(gyre_helper *helper) {
  int core = sched_getcpu();
  cpu_set_t cores;
  if (core < 0 || !gyre_helper_has_started(helper) ||
      EXCHANGE(&helper->avoided_core, core + 1) == core + 1 ||
      sched_getaffinity(getpid(), sizeof cores, &cores) || CPU_COUNT(&cores) < 2) {
    return;
  }
  CPU_CLR(core, &cores);
  pthread_setaffinity_np(helper->thread, sizeof cores, &cores);
}

void gyre_wake_helper(gyre_helper *helper) {
  FETCH_ADD(&helper->wakeups, 1);
  gyre_wake(&helper->wakeups);
}

void gyre_helper_sleep(gyre_helper *helper, uint32_t wakeups, uint64_t deadline) {
  gyre_wait(&helper->wakeups, wakeups, deadline);
}
