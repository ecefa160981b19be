#include "tests/fibres/pauses.h"

#include <stdatomic.h>

#include "tests/fibres/scheduler.h"
#include "tests/support/support.h"

// The linker sends Gyre's calls to these three through here.
void __real_gyre_visit_fibre_roots(const gyre_fibre *fibre, void *visit, void *state);
void __wrap_gyre_visit_fibre_roots(const gyre_fibre *fibre, void *visit, void *state);
bool __real_gyre_stop_world(void *work, uint64_t patience);
bool __wrap_gyre_stop_world(void *work, uint64_t patience);
void __real_gyre_resume_world(void);
void __wrap_gyre_resume_world(void);

static thread_local bool is_the_program;
static atomic_bool stopping_world, collected;
static atomic_size_t in_pauses, beside, stops;

void __wrap_gyre_visit_fibre_roots(const gyre_fibre *fibre, void *visit, void *state) {
  ++*(is_the_program || stopping_world ? &in_pauses : &beside);
  __real_gyre_visit_fibre_roots(fibre, visit, state);
}

bool __wrap_gyre_stop_world(void *work, uint64_t patience) {
  stopping_world = true;
  bool stopped = __real_gyre_stop_world(work, patience);
  stopping_world = stopped;
  stops += stopped;
  return stopped;
}

void __wrap_gyre_resume_world(void) {
  __real_gyre_resume_world();
  stopping_world = false;
}

// A rendezvous needs something to move.
static void make_sparse_blocks(void) {
  static GYRE_FIELD(long) kept[1024];
  for (size_t i = 0; i < 1024; i++) {
    GYRE_STORE(kept[i], GYRE_NEW(long));
    test_litter(4096);
  }
}

static void *collect(void *whole) {
  for (int round = 0; round < 2 || !stops; round++) {
    make_sparse_blocks();
    (whole ? gyre_collect : gyre_collect_local)();
  }
  collected = true;
  return nullptr;
}

stack_scans count_stack_scans(size_t fibres, size_t busy, bool whole_cycles) {
  suspend_fibres(fibres);
  gyre_collect();
  in_pauses = beside = stops = 0;
  collected = false;
  is_the_program = true;
  resume_fibres(busy);
  pthread_t collector;
  gyre_thread_create(&collector, nullptr, collect, whole_cycles ? &collector : nullptr);
  while (!collected) continue;  // Running, so that it answers each handshake itself.
  pthread_join(collector, nullptr);
  is_the_program = false;
  stack_scans counted = {in_pauses, beside, 0};
  resume_fibres(fibres);
  counted.damaged = finish_fibres().damaged;
  return counted;
}
