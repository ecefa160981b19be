// Control groups, on a fake tree that this file's `open` leads to; and other limits on a process.

#include <fcntl.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/process/workload.h"

static char fake_root[512];

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
  va_end(rest);
  char faked[2048];
  snprintf(faked, sizeof faked, "%s%s", strstr(path, "/cgroup") ? fake_root : "", path);
  return openat(AT_FDCWD, faked, flags, mode);
}

static void fake(const char *name, const char *text) {
  if (!*fake_root) {
    snprintf(fake_root, sizeof fake_root, "%s/rootXXXXXX", getenv("TEST_TMPDIR"));
    CHECK(mkdtemp(fake_root));
  }
  char path[1024];
  snprintf(path, sizeof path, "%s%s", fake_root, name);
  for (char *slash = path + strlen(fake_root); (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    mkdir(path, 0700);
  }
  FILE *file = fopen(path, "w");
  CHECK(file && fputs(text, file) >= 0 && !fclose(file));
}

static size_t heap_limit(void) {
  gyre_options options;
  gyre_get_options(&options);
  return options.max_heap;
}

static bool heap_limit_follows(size_t bytes) { return heap_limit() == bytes / 5 * 4; }

static int workers_after_collecting(void) {
  test_litter(16 * MIB);
  collect_until_moved();
  return count_threads("gyre-worker");
}

SCENARIO(ControlGroups, Version2TakesTheLeastOnThePath) {
  fake("/proc/self/cgroup", "0::/a/b:c/d\n");
  fake("/sys/fs/cgroup/a/b:c/d/memory.max", "max\n");
  fake("/sys/fs/cgroup/a/b:c/memory.max", "104857600\n");
  fake("/sys/fs/cgroup/a/memory.max", "209715200\n");
  fake("/sys/fs/cgroup/a/b:c/d/cpu.max", "max 100000\n");
  fake("/sys/fs/cgroup/a/cpu.max", "50000 100000\n");
  CHECK(heap_limit_follows(100 * MIB));
  CHECK(workers_after_collecting() == 0);
}

SCENARIO(ControlGroups, Version1InAContainer) {
  fake("/proc/self/cgroup", "5:cpuset:/\n4:cpuacct,cpu:/host/name\n3:memory:/host/name\n0::/\n");
  fake("/sys/fs/cgroup/memory/memory.limit_in_bytes", "157286400\n");
  fake("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
  fake("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  CHECK(heap_limit_follows(150 * MIB));
  CHECK(workers_after_collecting() == 0);
}

SCENARIO(ControlGroups, AQuotaIsRoundedUp) {
  fake("/proc/self/cgroup", "0::/\n");
  fake("/sys/fs/cgroup/cpu.max", "150000 100000\n");
  cpu_set_t cores;
  CHECK(!sched_getaffinity(0, sizeof cores, &cores));
  CHECK(workers_after_collecting() == (CPU_COUNT(&cores) > 1));
}

SCENARIO(ControlGroups, NonsenseIsNoLimit) {
  fake("/proc/self/cgroup", "nonsense\n\n1:\n2:cpu:/\n0::/\n");
  fake("/sys/fs/cgroup/memory.max", "plenty");
  fake("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "5");
  fake("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "0");
  CHECK(heap_limit() > 256 * MIB);
  collect_until_moved();
}

SCENARIO(Limits, WorkersFollowAffinity) {
  confine_to_one_core();
  CHECK(workers_after_collecting() == 0);
}

static void churn_in_new_blocks(void *) {
  test_churn(MIB);
  gyre_collect();
  for (int round = 0; round < 64; round++) {
    test_churn(MIB / 256);
    CHECK_THAT(test_stats().heap_bytes, <=, heap_limit());
  }
}

// Beside another thread, such a one likes to take a MiB of neighbouring blocks at once.
SCENARIO(Limits, AThreadWhoseObjectsDieYoungKeepsToASmallHeap) {
  gyre_configure(&(gyre_options){.max_heap = 3 * MIB / 2});
  gyre_retain(gyre_alloc_bytes(MIB));
  test_run_and_forget(churn_in_new_blocks, nullptr);
}

static jmp_buf landing;
static GYRE_FIELD(node) hoard, pieces[64];

static void jump_out(size_t bytes, const char *message) {
  CHECK(bytes && strstr(message, "the kernel gives no more"));
  longjmp(landing, 1);
}

SCENARIO(Limits, AddressSpace) {
  skip_if_emulated("QEMU ignores RLIMIT_AS");
  skip_under_asan("its shadow alone exceeds the limit");
  CHECK(!setrlimit(RLIMIT_AS, &(struct rlimit){512 * MIB, 512 * MIB}));
  start_workload();
  work_until_fault();
  gyre_set_out_of_memory_handler(jump_out);
  if (!setjmp(landing)) {
    for (int i = 0; i < 64; i++) GYRE_STORE(pieces[i], GYRE_NEW_FLEX(node, 16 * MIB));
    CHECK(!"twice the limit was allocated");
  }
  check_all_lists();
  for (int i = 0; i < 64; i++) GYRE_STORE(pieces[i], nullptr);
  test_collect();
  memset(gyre_alloc_bytes(16 * MIB), 1, 16 * MIB);
  check_all_lists();
}

static void collect_with_no_mapping_left(void) {
  enum { PAGES = 1 << 21 };
  size_t page = getpagesize(), taken = 1;
  char *pages =
      mmap(nullptr, PAGES * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(pages != MAP_FAILED);
  while (taken < PAGES && !mprotect(pages + taken * page, page, PROT_READ)) taken += 2;
  CHECK(taken < PAGES);
  gyre_collect();
  check_all_lists();
  munmap(pages, PAGES * page);
}

// Allocating and retaining may need a mapping, and then rightly report that memory is out, as
// failures.c shows. Collecting must do without.
SCENARIO(Limits, AllMappingsTaken) {
  skip_if_emulated("QEMU itself needs mappings");
  skip_under_asan("its allocator needs mappings");
  collect_until_moved();
  for (uint64_t before = test_stats().batches_skipped; test_stats().batches_skipped == before;) {
    build_lists();
    collect_with_no_mapping_left();
  }
  collect_until_moved();
}

SCENARIO(Limits, OwnMappingsStayFew) {
  start_workload();
  work_until_fault();
  int before = count_lines("/proc/self/maps", "\n");
  for (int round = is_emulated() ? 10 : 50; round; round--) work_until_moved();
  CHECK(count_lines("/proc/self/maps", "\n") < before + 200);
}

static void make_spike(void *) {
  for (int i = 0; i < 2048; i++) {
    node *added = GYRE_NEW_FLEX(node, MIB / 32);
    memset(added + 1, 1, MIB / 32);
    GYRE_STORE(added->next, GYRE_LOAD(hoard));
    GYRE_STORE(hoard, added);
  }
}

SCENARIO(Limits, MemoryFallsAfterASpike) {
  test_run_and_forget(make_spike, nullptr);
  size_t peak = test_resident_bytes();
  GYRE_STORE(hoard, nullptr);
  while (test_resident_bytes() > peak - 48 * MIB) usleep(50000);
}
