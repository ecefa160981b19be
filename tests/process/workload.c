#include "tests/process/workload.h"

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { LISTS = 256, LENGTH = 16, GARBAGE_PER_NODE = 3 };

static GYRE_FIELD(node) lists[LISTS];
static atomic_uint next_read, next_replaced, fault_seekers;
static atomic_ulong next_value;

node *new_list(void) {
  uint64_t base = atomic_fetch_add(&next_value, LENGTH);
  node *head = nullptr;
  for (uint64_t i = 0; i < LENGTH; i++) {
    node *added = GYRE_NEW(node);
    added->value = base + i;
    GYRE_STORE(added->next, head);
    head = added;
    for (int j = 0; j < GARBAGE_PER_NODE; j++) GYRE_NEW(node)->value = UINT64_MAX;
  }
  return head;
}

void check_list(node *list) {
  uint64_t value = list->value;
  CHECK(value % LENGTH == LENGTH - 1);
  for (int i = 0; i < LENGTH; i++, list = GYRE_LOAD(list->next))
    CHECK(list && list->value == value--);
  CHECK(!list);
}

static void replace_a_list(void) {
  GYRE_STORE(lists[next_replaced++ % LISTS], new_list());
  test_litter(1024);
}

void build_lists(void) {
  for (int i = 0; i < LISTS; i++) replace_a_list();
}

void start_workload(void) {
  build_lists();
  test_start_collecting();
}

void read_a_list(void) { check_list(GYRE_LOAD(lists[next_read++ % LISTS])); }

void check_all_lists(void) {
  for (int i = 0; i < LISTS; i++) check_list(GYRE_LOAD(lists[i]));
}

void work_a_little(void) {
  replace_a_list();
  for (int i = 0; i < 32; i++) read_a_list();
  // On a crowded machine, the garbage would otherwise pile up while the collector waits for a core.
  if (next_replaced % 16 == 0) usleep(100);
}

static bool has_moved_since(gyre_stats before) {
  gyre_stats now = test_stats();
  return now.cycles >= before.cycles + 2 && now.objects_moved > before.objects_moved;
}

void work_until_moved(void) {
  for (gyre_stats before = test_stats(); !has_moved_since(before);) work_a_little();
  check_all_lists();
}

// Faults come between a batch's protection and its move, which is too short a time to count on. The
// linker sends the collector through here, where it waits for the lists to be read.
void __real_gyre_move_batch(void *batch);
void __wrap_gyre_move_batch(void *batch);
void __wrap_gyre_move_batch(void *batch) {
  unsigned start = next_read;
  for (int naps = 0; naps < 1000 && fault_seekers && next_read - start < LISTS; naps++) usleep(100);
  __real_gyre_move_batch(batch);
}

void linger_before_moves(bool linger) { fault_seekers = linger; }

void work_until_fault(void) {
  uint64_t before = test_stats().barrier_faults;
  fault_seekers++;
  while (test_stats().barrier_faults == before) work_a_little();
  fault_seekers--;
  work_until_moved();
}

void collect_until_moved(void) {
  for (uint64_t before = test_stats().objects_moved; test_stats().objects_moved == before;) {
    build_lists();
    gyre_collect();
  }
  check_all_lists();
}

pthread_t start_thread(void *(*start)(void *), void *argument) {
  pthread_t thread;
  CHECK(pthread_create(&thread, nullptr, start, argument) == 0);
  return thread;
}

void *join_thread(pthread_t thread) {
  void *result;
  CHECK(pthread_join(thread, &result) == 0);
  return result;
}

void confine_to_one_core(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  CHECK(!sched_setaffinity(0, sizeof one, &one));
}

long times_woken(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nvcsw;
}

int count_lines(const char *path, const char *holding) {
  FILE *file = fopen(path, "r");
  int count = 0;
  for (char line[1024]; file && fgets(line, sizeof line, file);) count += !!strstr(line, holding);
  if (file) fclose(file);
  return count;
}

void skip_on_one_core(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) < 2) skip_case();
}

int count_threads(const char *name) {
  DIR *tasks = opendir("/proc/self/task");
  CHECK(tasks);
  int count = 0;
  for (struct dirent *task; (task = readdir(tasks));) {
    char path[300];
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
    count += count_lines(path, name);
  }
  closedir(tasks);
  return count;
}

timer_t start_profiling(void) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
  event._sigev_un._tid = gettid();
  timer_t timer;
  struct timespec period = {.tv_nsec = is_emulated() ? 1000000 : 100000};
  CHECK(!timer_create(CLOCK_MONOTONIC, &event, &timer));
  CHECK(!timer_settime(timer, 0, &(struct itimerspec){period, period}, nullptr));
  return timer;
}

void grow_heap(size_t bytes) {
  static GYRE_FIELD(node) hoard;
  for (size_t piece = 4000; bytes >= piece; bytes -= piece) {
    node *added = GYRE_NEW_FLEX(node, piece);
    GYRE_STORE(added->next, GYRE_LOAD(hoard));
    GYRE_STORE(hoard, added);
  }
}
