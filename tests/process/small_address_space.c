// BUILD has QEMU give this program 39 bits of addresses, as some aarch64 and riscv64 kernels do.

#include <sys/mman.h>

#include "tests/process/workload.h"

#define TOP ((uintptr_t)1 << 39)

SCENARIO(Limits, ThirtyNineBitsOfAddresses) {
  if (!is_emulated()) skip_case();
  void *beyond = mmap((void *)TOP, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  CHECK(beyond == MAP_FAILED);
  start_workload();
  work_until_fault();
  char *large = gyre_alloc_bytes(256 * MIB);
  large[256 * MIB - 1] = 1;
  CHECK(gyre_identity_hash(large) && (uintptr_t)large < TOP);
  gyre_collect();
  check_all_lists();
  CHECK(large[256 * MIB - 1] == 1);
}
