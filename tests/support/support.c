#include "tests/support/support.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

gyre_stats test_stats(void) {
  gyre_stats stats;
  gyre_get_stats(&stats);
  return stats;
}

gyre_plan_id test_plan(void) {
  gyre_options options;
  gyre_get_options(&options);
  return options.plan;
}

size_t test_resident_bytes(void) {
  FILE *file = fopen("/proc/self/status", "r");
  size_t kibibytes = 0;
  for (char line[256]; file && !kibibytes && fgets(line, sizeof line, file);) {
    if (!strncmp(line, "VmRSS:", 6)) kibibytes = strtoul(line + 6, nullptr, 10);
  }
  if (!kibibytes) abort();
  fclose(file);
  return kibibytes * 1024;
}

uint64_t test_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

bool test_is_under_asan(void) { return dlsym(RTLD_DEFAULT, "__asan_init"); }

// Some tests expect a fault to kill them, and some set alternate stacks that it would try to free.
GYRE_API const char *__asan_default_options(void);
const char *__asan_default_options(void) { return "handle_segv=0:use_sigaltstack=0"; }

uint64_t test_random(uint64_t *state) {
  uint64_t mixed = *state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  return mixed ^ mixed >> 32;
}

// Not a negation or a complement, which a difference of two registers could undo.
#define DISGUISE ((uintptr_t)0x5a5a5a5a5a5a5a5a)

__attribute__((noinline)) uintptr_t test_disguise(const void *pointer) {
  return (uintptr_t)pointer ^ DISGUISE;
}

__attribute__((noinline)) void *test_reveal(uintptr_t disguised) {
  return (void *)(disguised ^ DISGUISE);
}

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline, no_sanitize("address"))) void test_scrub_stack(void) {
  volatile uintptr_t dead[8192];
  for (size_t i = 0; i < sizeof dead / sizeof dead[0]; i++) dead[i] = 0;
}

typedef struct {
  void (*call)(void *);
  void *argument;
} task;

static void *run_task(void *argument) {
  task *self = argument;
  self->call(self->argument);
  test_scrub_stack();  // The next thread may get this stack.
  return nullptr;
}

void test_run_and_forget(void (*call)(void *), void *argument) {
  pthread_t thread;
  task work = {call, argument};
  if (gyre_thread_create(&thread, nullptr, run_task, &work)) abort();
  pthread_join(thread, nullptr);
}

void test_collect(void) {
  test_scrub_stack();
  gyre_collect();
}

void test_churn(size_t bytes) {
  for (size_t done = 0, i = 0, size; done < bytes; done += size, i++) {
    size = i % 64 ? 15 + i % 8 * 16 : 1000;
    memset(gyre_alloc_bytes(size), 0xff, size);
  }
}

void test_litter(size_t bytes) {
  for (size_t done = 0; done < bytes; done += 64) gyre_release(gyre_retain(gyre_alloc_bytes(63)));
}

static pthread_t collector;
static atomic_bool collecting;

static void *collect_until_stopped(void *) {
  uintptr_t count = 0;
  do {
    gyre_collect();
    count++;
  } while (collecting);
  return (void *)count;
}

void test_start_collecting(void) {
  collecting = true;
  if (pthread_create(&collector, nullptr, collect_until_stopped, nullptr)) abort();
}

uint64_t test_stop_collecting(void) {
  void *count;
  collecting = false;
  pthread_join(collector, &count);
  return (uintptr_t)count;
}

static pthread_mutex_t warnings_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t warning_counts[16];
static char last_warning[1024];

static void count_warning(gyre_warning warning, const char *message) {
  pthread_mutex_lock(&warnings_lock);
  snprintf(last_warning, sizeof last_warning, "%s", message);
  warning_counts[warning]++;
  pthread_mutex_unlock(&warnings_lock);
}

void test_capture_warnings(void) {
  for (size_t i = 0; i < sizeof warning_counts / sizeof warning_counts[0]; i++)
    warning_counts[i] = 0;
  last_warning[0] = 0;
  gyre_set_warning_hook(count_warning);
}

size_t test_warning_count(gyre_warning warning) { return warning_counts[warning]; }
const char *test_last_warning(void) { return last_warning; }
