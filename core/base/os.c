#include "core/base/os.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "arch/arch.h"

size_t gyre_page_size(void) { return (size_t)getpagesize(); }

static void *map_near(uintptr_t address, size_t bytes) {
  void *memory = mmap((void *)address, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

void *gyre_map(size_t bytes) { return map_near(0, bytes); }

bool gyre_map_at(uintptr_t address, size_t bytes) {
  void *memory = map_near(address, bytes);
  if (memory && memory != (void *)address) munmap(memory, bytes);
  return memory == (void *)address;
}

bool gyre_discard(uintptr_t begin, size_t bytes) {
  uintptr_t first = align_up(begin, gyre_page_size());
  uintptr_t last = align_down(begin + bytes, gyre_page_size());
  return first < last && madvise((void *)first, last - first, MADV_DONTNEED) == 0;
}

void gyre_discard_and_zero(uintptr_t begin, size_t bytes) {
  if (!gyre_discard(begin, bytes)) {
    memset((void *)begin, 0, bytes);
    return;
  }
  uintptr_t end = begin + bytes, last = align_down(end, gyre_page_size());
  memset((void *)begin, 0, align_up(begin, gyre_page_size()) - begin);
  memset((void *)last, 0, end - last);
}

// Atomic, since whoever looks for the end of an object may read the next chunk's first side byte.
void gyre_touch(uintptr_t begin, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 4 * KIB) STORE_RELAXED((volatile char *)(begin + at), 0);
}

uint64_t gyre_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void gyre_wait(uint32_t *word, uint32_t value, uint64_t deadline) {
  struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
  syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value,
          deadline == GYRE_NEVER ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void gyre_wake(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX); }

void gyre_spin_then_wait(uint32_t *word, uint32_t value, uint64_t spin_until, uint64_t deadline) {
  while (LOAD_RELAXED(word) == value && gyre_now() < min_size(spin_until, deadline)) {
    gyre_arch_relax();
  }
  if (LOAD_RELAXED(word) == value) gyre_wait(word, value, deadline);
}

void gyre_sleep_until(uint64_t time) {
  while (gyre_now() < time) gyre_wait(&(uint32_t){}, 0, time);
}
