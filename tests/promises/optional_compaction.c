// A batch that cannot be moved is skipped, and is moved later.

#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/promises/collector_thread.h"

enum { LENGTH = 1000 };

static atomic_bool refuses_remapping, refuses_protecting, refuses_unprotecting, stop;
static atomic_int refusals, running;

static int refuse(void) {
  refusals++;
  errno = ENOMEM;
  return -1;
}

// These take the place of libc's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *mremap(void *old, size_t old_bytes, size_t bytes, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  void *to = flags & MREMAP_FIXED ? va_arg(arguments, void *) : nullptr;
  va_end(arguments);
  if (refuses_remapping && flags & MREMAP_DONTUNMAP) return (void *)(intptr_t)refuse();
  return (void *)syscall(SYS_mremap, old, old_bytes, bytes, flags, to);
}

int mprotect(void *address, size_t bytes, int protection) {
  if (refuses_protecting && protection == PROT_NONE) return refuse();
  return (int)syscall(SYS_mprotect, address, bytes, protection);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  if (refuses_unprotecting && flags & MAP_FIXED) return (void *)(intptr_t)refuse();
  return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void check_planted(void) { check_list(GYRE_LOAD(root), LENGTH); }

static void check_refusal(atomic_bool *refuses) {
  plant_list(LENGTH);
  *refuses = true;
  while (!refusals) test_collect();
  CHECK(test_stats().batches_skipped && !test_stats().objects_moved);
  elsewhere(check_planted);
  *refuses = false;
  move_target(&root);
  check_planted();
}

CASE(Kernel, RefusesToRemap, CONCURRENT | VERIFIED) { check_refusal(&refuses_remapping); }
CASE(Kernel, RefusesToProtect, CONCURRENT | VERIFIED) { check_refusal(&refuses_protecting); }

static GYRE_FIELD(void) scraps[256];

static void make_scraps(void) {
  for (size_t i = 0; i < 16 * COUNT_OF(scraps); i++) {
    GYRE_STORE(scraps[i / 16], __builtin_memset(gyre_alloc_bytes(200), 1, 200));
  }
}

static void drop_scraps(void) { GYRE_CLEAR_FIELDS(scraps, COUNT_OF(scraps)); }

// The pages had been moved away by then, and were put back.
CASE(Kernel, RefusesToProtectPagesThatAreLaterReused, CONCURRENT) {
  elsewhere(make_scraps);
  refuses_protecting = true;
  while (!refusals) test_collect();
  elsewhere(drop_scraps);
  test_collect();
  CHECK(test_stats().returned_bytes);
  for (int i = 0; i < 64; i++) {
    CHECK(is_filled(gyre_retain(gyre_alloc_bytes(40 * KIB)), 0, 40 * KIB));
  }
}

CASE(Kernel, RefusesToUnprotect, CONCURRENT | VERIFIED) {
  plant_list(LENGTH);
  elsewhere(collect_and_move);  // A stale word would keep the old addresses in use.
  refuses_unprotecting = true;
  for (int i = 0; i < 3; i++) elsewhere(test_collect);
  CHECK(refusals);
  test_churn(4 * MIB);
  refuses_unprotecting = false;
  test_collect();
  test_churn(4 * MIB);
  check_planted();
}

static void start_threads(int count, void *(*body)(void *)) {
  for (int i = 0; i < count; i++) {
    pthread_t thread;
    CHECK(!gyre_thread_create(&thread, nullptr, body, nullptr));
  }
  while (running < count) nap(1000);
}

// Several times the patience of a first rendezvous.
enum { LATENESS_MICROSECONDS = 5000 };

static void *always_answer_late(void *unused) {
  block_handshakes();
  for (running++; !stop; nap(100)) {
    if (!handshake_is_pending()) continue;
    nap(LATENESS_MICROSECONDS);
    answer_handshake();
  }
  return unused;
}

static void check_late_thread(void *(*body)(void *)) {
  start_threads(1, body);
  do {
    plant_list(LENGTH);
    collect_and_move();
  } while (!test_stats().batches_skipped);
  stop = true;
  check_planted();
}

CASE(LateThread, WithItsSignalBlocked, CONCURRENT | VERIFIED) {
  check_late_thread(always_answer_late);
}

static void *linger_in_brackets(void *unused) {
  cell *own = new_cell(0);
  for (running++; !stop;) {
    gyre_before_object_write(own);
    nap(LATENESS_MICROSECONDS);
    gyre_after_object_write(own);
  }
  return unused;
}

CASE(LateThread, InsideABracket, CONCURRENT | VERIFIED) { check_late_thread(linger_in_brackets); }

static void *spin(void *unused) {
  for (running++; !stop;) {
  }
  return unused;
}

CASE(ManyThreads, OnOneCoreStillCompact, CONCURRENT) {
  cpu_set_t one_core;
  CPU_ZERO(&one_core);
  CPU_SET(sched_getcpu(), &one_core);
  CHECK(!sched_setaffinity(0, sizeof one_core, &one_core));
  plant_list(LENGTH);
  start_threads(16, spin);
  move_target(&root);
  stop = true;
  check_planted();
}

static long count_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  CHECK(maps);
  long lines = 0;
  for (int character; (character = getc(maps)) != EOF;) lines += character == '\n';
  fclose(maps);
  return lines;
}

// Every other block is pinned, so each block that moves would be a mapping, and each between too.
enum { BLOCKS = 8000, OBJECT_BYTES = 17 * KIB };
static GYRE_FIELD(long) stripes[BLOCKS];

static void build_stripes(void) {
  for (long i = 0; i < BLOCKS; i++) {
    long *object = gyre_alloc_bytes(OBJECT_BYTES);
    *object = i;
    GYRE_STORE(stripes[i], gyre_retain(object));
  }
  for (long i = 0; i < BLOCKS; i += 2) gyre_release(GYRE_LOAD(stripes[i]));
}

CASE(Mappings, StayFewHoweverManyRangesCouldMove, CONCURRENT) {
  if (is_emulated()) skip_case();  // The emulator has mappings of its own.
  elsewhere(build_stripes);
  collect_and_move();
  CHECK_THAT(count_mappings(), <, BLOCKS * 3 / 4);
  for (long i = 0; i < BLOCKS; i++) CHECK_EQUAL(*GYRE_LOAD(stripes[i]), i);
}
