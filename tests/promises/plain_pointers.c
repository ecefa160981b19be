// A plain pointer is always good, wherever the compiler keeps it.

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/promises/sole_pointer.h"

// Leaves no doubt that an object with no pointer to it would have moved or died.
static void collect_around(void) {
  plant_list(3);
  collect_and_move();
}

CASE(PlainPointer, MayBeInteriorOrOnePastTheEnd, ALL_PLANS | VERIFIED) {
  char *interior = sole_pointer(1000, 777), *deep = sole_pointer(200 * KIB, 150 * KIB);
  char *past_small = sole_pointer(64, 64), *past_block = sole_pointer(32 * KIB, 32 * KIB);
  collect_around();
  CHECK(is_filled(interior - 777, FILLING, 1000));
  CHECK(is_filled(deep - 150 * KIB, FILLING, 200 * KIB));
  CHECK(is_filled(past_small - 64, FILLING, 64));
  CHECK(is_filled(past_block - 32 * KIB, FILLING, 32 * KIB));
}

static _Thread_local char *volatile thread_local_pointer;

static __attribute__((noinline)) void set_thread_local(void) {
  thread_local_pointer = sole_pointer(64, 0);
}

static void *hold_in_thread_local(void *unused) {
  set_thread_local();
  collect_around();
  CHECK(is_filled(thread_local_pointer, FILLING, 64));
  return unused;
}

CASE(PlainPointer, MayBeThreadLocal, MOVING_PLANS | VERIFIED) {
  pthread_t thread;
  CHECK(!pthread_create(&thread, NULL, hold_in_thread_local, NULL));
  pthread_join(thread, NULL);
  hold_in_thread_local(NULL);
}

static void hold_in_handler(int signal) {
  (void)signal;
  char *pointer = sole_pointer(64, 0);
  collect_around();
  CHECK(is_filled(pointer, FILLING, 64));
}

CASE(PlainPointer, MayBeOnAnAlternateStackOrUnderIt, MOVING_PLANS | VERIFIED) {
  CHECK(!sigaltstack(&(stack_t){.ss_sp = malloc(MIB), .ss_size = MIB}, NULL));
  struct sigaction action = {.sa_handler = hold_in_handler, .sa_flags = SA_ONSTACK};
  CHECK(!sigaction(SIGUSR1, &action, NULL));
  char *volatile interrupted = sole_pointer(64, 0);
  raise(SIGUSR1);
  CHECK(test_stats().cycles && is_filled(interrupted, FILLING, 64));
}

enum { TEXT = 6000, TEXTS = 8, MOVES = 200 };
static GYRE_FIELD(char) texts[TEXTS], aliases[TEXTS];

static void write_texts(void) {
  for (size_t i = 0; i < TEXTS; i++) {
    GYRE_STORE(texts[i], memset(gyre_alloc_bytes(TEXT), FILLING, TEXT - 1));
    GYRE_STORE(aliases[i], GYRE_LOAD(texts[i]));
  }
}

// Each call gets pointers that its caller does not keep.
static __attribute__((noinline)) void use_texts(size_t i, size_t j, const int *pipe_ends) {
  CHECK(GYRE_LOAD(texts[i]) == GYRE_LOAD(aliases[i]));
  CHECK(GYRE_LOAD(texts[i]) != GYRE_LOAD(aliases[j]));
  CHECK(!memcmp(GYRE_LOAD(texts[i]), GYRE_LOAD(texts[j]), TEXT));
  CHECK(!strcmp(GYRE_LOAD(texts[i]), GYRE_LOAD(texts[j])));
  memcpy(GYRE_LOAD(texts[i]), GYRE_LOAD(texts[j]), TEXT);
  CHECK_EQUAL(write(pipe_ends[1], GYRE_LOAD(texts[i]), 1000), 1000);
  CHECK_EQUAL(read(pipe_ends[0], GYRE_LOAD(texts[j]), 1000), 1000);
  CHECK_EQUAL(strlen(GYRE_LOAD(texts[j])), TEXT - 1);
}

CASE(PlainPointer, SuitsLibcAndTheKernelWhileObjectsMove, CONCURRENT | VERIFIED | STRESSED) {
  int pipe_ends[2];
  CHECK(!pipe(pipe_ends));
  for (int i = 0; i < 2; i++) elsewhere(write_texts);
  uint64_t enough = test_stats().objects_moved + (is_emulated() ? MOVES / 5 : MOVES);
  test_start_collecting();
  for (size_t i = 0; test_stats().objects_moved < enough; i++) {
    use_texts(i % TEXTS, (i + 1) % TEXTS, pipe_ends);
    test_scrub_stack();
    if (i % 64 == 0) elsewhere(write_texts);
  }
  test_stop_collecting();
}
