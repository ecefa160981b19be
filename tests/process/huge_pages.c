// Who waits for huge pages, as told by who asks the kernel for them.

#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/process/workload.h"

static atomic_size_t asked_by_program, asked_by_helpers;

int madvise(void *address, size_t bytes, int advice) {
  if (advice == MADV_HUGEPAGE)
    *(gettid() == getpid() ? &asked_by_program : &asked_by_helpers) += bytes;
  return (int)syscall(SYS_madvise, address, bytes, advice);
}

CASE(HugePages, OnlyAHelperWaitsForThoseOfSmallObjects, CONCURRENT) {
  skip_on_one_core();
  skip_if_emulated("the mappings are QEMU's");
  grow_heap(16 * MIB);
  int mappings = count_lines("/proc/self/maps", "\n");
  grow_heap(256 * MIB);
  while (!asked_by_helpers) sched_yield();
  CHECK_EQUAL(asked_by_program, 0);
  gyre_collect();
  CHECK_EQUAL(count_lines("/proc/self/smaps", " hg "), 0);
  CHECK_THAT(count_lines("/proc/self/maps", "\n"), <, mappings + 32);
}

CASE(HugePages, OrForThoseOfModestBuffers, CONCURRENT) {
  skip_on_one_core();
  for (size_t i = 0; i < 1000; i++) gyre_retain(gyre_alloc_bytes(40000 + 200 * i));
  while (!asked_by_helpers && !asked_by_program) sched_yield();
  CHECK_EQUAL(asked_by_program, 0);
}

CASE(HugePages, ALargeObjectAsksForItsOwn, ALL_PLANS) {
  gyre_retain(gyre_alloc_bytes(40 * MIB));
  CHECK_THAT(asked_by_program, >=, 30 * MIB);
}

CASE(HugePages, APlanThatPausesAsksForThemAtOnce, GENERATIONAL | CONSERVATIVE) {
  grow_heap(24 * MIB);
  CHECK_THAT(asked_by_program, >=, 12 * MIB);
}
