#include "core/base/workers.h"

#include "core/base/helper.h"
#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/timeline.h"

enum { MAX_WORKERS = 63 };

static struct {
  gyre_helper workers[MAX_WORKERS];
  unsigned started;
  void (*job)(void *);
  void *argument;
  bool sharer_holds_loader;
  uint32_t places;  // How many more workers may join the job.
  uint32_t owed;    // Places, and workers that have taken one and are not done.
} pool;

static THREAD_LOCAL bool is_worker;

bool gyre_works_for_loaders_holder(void) { return is_worker && pool.sharer_holds_loader; }

static void *work(void *) {
  is_worker = true;
  for (;;) {
    uint32_t places = LOAD(&pool.places);
    if (!places) {
      gyre_wait(&pool.places, 0, GYRE_NEVER);
    } else if (COMPARE_AND_SWAP(&pool.places, places, places - 1)) {
      TRACE_SCOPE("parallel work");
      pool.job(pool.argument);
      if (FETCH_SUB(&pool.owed, 1) == 1) gyre_wake(&pool.owed);
    }
  }
  return nullptr;
}

void gyre_start_workers(unsigned count) {
  while (pool.started < min_size(count - 1, MAX_WORKERS) &&
         gyre_start_helper(&pool.workers[pool.started], "gyre-worker", work)) {
    pool.started++;
  }
}

void gyre_run_in_parallel(unsigned count, void (*job)(void *), void *argument) {
  uint32_t helpers = min_size(count - 1, pool.started);
  for (unsigned i = 0; helpers && i < pool.started; i++) gyre_keep_helper_away(&pool.workers[i]);
  pool.job = job;
  pool.argument = argument;
  pool.sharer_holds_loader = helpers && gyre_holds_loader();
  STORE(&pool.owed, helpers);
  STORE(&pool.places, helpers);
  if (helpers) gyre_wake(&pool.places);
  job(argument);
  FETCH_SUB(&pool.owed, EXCHANGE(&pool.places, 0));
  uint64_t spin_until = gyre_now() + 20 * MICROSECOND;
  for (uint32_t owed; (owed = LOAD(&pool.owed));) {
    gyre_spin_then_wait(&pool.owed, owed, spin_until, GYRE_NEVER);
  }
}

void gyre_forget_workers_after_fork(void) { memset(&pool, 0, sizeof pool); }
