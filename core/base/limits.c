#include "core/base/limits.h"

#include <sched.h>
#include <sys/sysinfo.h>

size_t gyre_usable_memory(void) {
  struct sysinfo machine;
  sysinfo(&machine);
  return (machine.totalram + machine.totalswap) * machine.mem_unit;
}

unsigned gyre_usable_cores(void) {
  cpu_set_t cores[8];
  sched_getaffinity(0, sizeof cores, cores);
  return (unsigned)CPU_COUNT_S(sizeof cores, cores);
}
