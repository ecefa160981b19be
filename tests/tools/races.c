// Gives each of the collector's own threads work to do under ThreadSanitizer, and shows that a race
// on any of them would be reported.

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/threads/checkers.h"
#undef KIB
#undef MIB
#undef COUNT_OF
#include "tests/api/fixtures.h"

enum { LISTS = 4096, LENGTH = 200, MUTATORS = 2 };

static cell_field lists[LISTS];

static void ignore_death(void *object, void *data) { (void)object, (void)data; }

static void replace_list(size_t index) {
  cell *list = new_list(LENGTH);
  gyre_add_finalizer(list, ignore_death, nullptr);
  GYRE_STORE(lists[index], list);
  test_litter(KIB);
}

static bool has_thread(const char *name) {
  glob_t files;
  bool found = false;
  CHECK(!glob("/proc/self/task/*/comm", 0, nullptr, &files));
  for (size_t i = 0; i < files.gl_pathc && !found; i++) {
    char line[32];
    FILE *file = fopen(files.gl_pathv[i], "r");
    if (!file) continue;
    found = fgets(line, sizeof line, file) && !strncmp(line, name, strlen(name));
    fclose(file);
  }
  globfree(&files);
  return found;
}

static bool all_have_worked(void) {
  gyre_stats stats = test_stats();
  return stats.finalizers_run && (stats.objects_moved || test_plan() == GYRE_PLAN_CONSERVATIVE) &&
         has_thread("gyre-collector") && has_thread("gyre-worker") && has_thread("gyre-prefault");
}

// It goes on until a cycle that nobody asked for has ended.
static void *mutate(void *seed) {
  uint64_t random = (uintptr_t)seed;
  for (uint64_t before = test_stats().cycles; test_stats().cycles == before;) {
    replace_list(test_random(&random) % LISTS);
    cell *list = GYRE_LOAD(lists[test_random(&random) % LISTS]);
    if (list) check_list(list, LENGTH);
  }
  return nullptr;
}

static void keep_all_threads_busy(void) {
  if (gyre_usable_cores() < 2) skip_case();
  for (int i = 0; i < 48; i++) gyre_retain(gyre_alloc_bytes(MIB));  // Enough to prefault for.
  for (uintptr_t round = 0; round < 3 || !all_have_worked(); round++) {
    pthread_t threads[MUTATORS];
    for (uintptr_t i = 0; i < MUTATORS; i++)
      CHECK(!gyre_thread_create(&threads[i], nullptr, mutate, (void *)(round * MUTATORS + i)));
    for (int i = 0; i < MUTATORS; i++) pthread_join(threads[i], nullptr);
    gyre_collect();  // Workers get only the cores that the program leaves free.
    gyre_collect();
  }
}

CASE(Races, NoneAmongTheCollectorsThreads, ALL_PLANS) { keep_all_threads_busy(); }

static volatile long contested;
static const char *culprit;

// ThreadSanitizer forgets old accesses, so both sides of the race go on until it is reported.
[[noreturn]] static void write_for_ever(void) {
  for (;; usleep(1000)) contested = 1;
}

static void *write_as_bystander(void *) {
  gyre_heed_races();
  write_for_ever();
}

// The linker sends each of Gyre's threads through here on its way to sleep.
void __real_gyre_wait(uint32_t *word, uint32_t value, uint64_t deadline);
void __wrap_gyre_wait(uint32_t *word, uint32_t value, uint64_t deadline);
void __wrap_gyre_wait(uint32_t *word, uint32_t value, uint64_t deadline) {
  char name[16];
  if (culprit && !prctl(PR_GET_NAME, name) && !strcmp(name, culprit)) write_for_ever();
  __real_gyre_wait(word, value, deadline);
}

static void race_on(const char *thread_name) {
  culprit = thread_name;
  pthread_t bystander;
  CHECK(!pthread_create(&bystander, nullptr, write_as_bystander, nullptr));
  keep_all_threads_busy();
  pthread_join(bystander, nullptr);
}

#define PLANTED(name, thread_name)                                                            \
  FATAL_CASE(PlantedRaces, name, CONCURRENT, SIGABRT, "data race.*contested.*" thread_name) { \
    race_on(thread_name);                                                                     \
  }

PLANTED(OnTheScheduler, "gyre-collector")
PLANTED(OnAWorker, "gyre-worker")
PLANTED(OnTheFinalizerThread, "gyre-finalizer")
PLANTED(OnThePrefaultThread, "gyre-prefault")

static void count_carelessly([[maybe_unused]] void *object, gyre_visitor *) { contested++; }

FATAL_CASE(PlantedRaces, BetweenTwoMarkers, CONCURRENT, SIGABRT, "data race.*count_carelessly") {
  if (gyre_usable_cores() < 2) skip_case();
  static const gyre_traced_type careless = {"careless", count_carelessly};
  for (size_t i = 0; i < LISTS; i++) GYRE_STORE(lists[i], (cell *)gyre_alloc_traced(&careless, 64));
  for (;;) gyre_collect();
}
