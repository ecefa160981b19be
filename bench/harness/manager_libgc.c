#include "bench/harness/manager_libgc.h"

#include "bench/harness/workload.h"

void manager_start(void) {
  GC_INIT();
  GC_start_mark_threads();  // Or a program with one thread would mark on one core.
}

void manager_collect(void) { GC_gcollect_and_unmap(); }

void manager_finish(void) {
  report("cycles", GC_get_gc_no());
  report("marker_threads", GC_get_parallel() + 1);
}
