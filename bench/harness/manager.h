// The memory manager of a workload program. The build picks one; each defines these names:
//
//   FIELD(T), LAYOUT(T, members...), LOAD_FIELD(field), STORE_FIELD(field, value)
//   NEW(T), NEW_FLEX(T, bytes), NEW_FIELDS(F, count), NEW_WITH_FIELDS(T, member, count)
//       As in Gyre. Fields start as NULL; the bytes after a flexible T may hold anything.
//   NEW_BYTES(bytes)            Pointer-free, and may hold anything.
//   GROW_BYTES(p, old, bytes), GROW_FIELDS(F, p, old, count)
//       The old object must not be used again, and the added part may hold anything.
//   COPY_FIELDS(to, from, count)
//   FREE(p), FREES_BY_HAND      Under a collector, nothing and false.
//   CREATE_THREAD               With pthread_create's signature.

#ifndef GYRE_BENCH_HARNESS_MANAGER_H_
#define GYRE_BENCH_HARNESS_MANAGER_H_

#if defined(BENCH_LIBGC)
#include "bench/harness/manager_libgc.h"
#elif defined(BENCH_GLIBC) || defined(BENCH_MIMALLOC)
#include "bench/harness/manager_malloc.h"
#else
#include "bench/harness/manager_gyre.h"
#endif

#include "bench/harness/workload.h"

void manager_start(void);

// Reports the manager's own statistics.
void manager_finish(void);

// Frees what is dead and gives memory back, as far as the manager can. Not for throughput.
void manager_collect(void);

#endif  // GYRE_BENCH_HARNESS_MANAGER_H_
