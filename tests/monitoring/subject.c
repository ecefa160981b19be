// Usage: subject SCENARIO [ARGUMENT...]
// What the scripts watch through GYRE_LOG and GYRE_TRACE. It ends by printing its figures as JSON.

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/monitoring/growth.h"

static char **arguments;

static pthread_t start(void *(*run)(void *), void *argument) {
  pthread_t thread;
  CHECK(!pthread_create(&thread, nullptr, run, argument));
  return thread;
}

// An event or more under every plan.
static void collect_cheaply(void) {
  test_plan() == GYRE_PLAN_CONSERVATIVE ? gyre_collect() : gyre_collect_local();
}

static void *churn_as(void *name) {
  CHECK(!pthread_setname_np(pthread_self(), name));
  test_churn(6 * MIB);
  collect_cheaply();
  grow_until_a_cycle();
  return nullptr;
}

static void work(void) {
  plant_list(1000);
  if (test_plan() == GYRE_PLAN_CONCURRENT) {
    make_stale(&root, move_target(&root));
  } else {
    collect_and_move();
  }
  check_list(GYRE_LOAD(root), 1000);
  pthread_t threads[] = {start(churn_as, "left"), start(churn_as, "right")};
  for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_join(threads[i], nullptr);
  gyre_collect();
}

static atomic_bool held;

static void hold_the_marker([[maybe_unused]] void *object, gyre_visitor *) {
  while (held && gettid() != getpid()) nap(100);
}

static void outrun_marking(void) {
  static const gyre_traced_type obstacle = {.name = "obstacle", .trace = hold_the_marker};
  held = true;
  gyre_retain(gyre_alloc_traced(&obstacle, 16));
  for (int i = 0; i < 128; i++) gyre_release(gyre_retain(gyre_alloc_bytes(128 * KIB)));
  held = false;
}

static void *rename_late(void *name) {
  collect_cheaply();
  CHECK(!pthread_setname_np(pthread_self(), name));
  return nullptr;
}

static void name_threads(void) {
  for (char **name = arguments; *name; name++) pthread_join(start(rename_late, *name), nullptr);
}

static thread_local bool stalls;
static atomic_bool stalled;

// Takes the place of libc's, which a writer of the trace calls.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int fstat(int descriptor, struct stat *status) {
  if (stalls) stalled = true;
  while (stalls && held) nap(100);
  return fstatat(descriptor, "", status, AT_EMPTY_PATH);
}

static void *stall_in_writing(void *unused) {
  stalls = true;
  while (held) gyre_collect_local();
  return unused;
}

// Far more events than the ring holds, while the thread that is to empty it makes no progress.
static void flood(void) {
  gyre_collect_local();
  held = true;
  pthread_t writer = start(stall_in_writing, nullptr);
  while (!stalled) nap(100);
  for (int i = 0; i < 3000; i++) gyre_collect_local();
  held = false;
  pthread_join(writer, nullptr);
}

static void *collect_for_ever(void *unused) {
  for (;;) collect_cheaply();
  return unused;
}

static void exit_amid_work(void) {
  for (int i = 0; i < 3; i++) start(collect_for_ever, nullptr);
  while (test_stats().cycles + test_stats().local_collections < 300) nap(100);
}

static void print_figures(void) {
  gyre_stats stats = test_stats();
  printf("{\"pid\":%d,\"cycles\":%lu,\"local\":%lu,\"faults\":%lu,\"live\":%lu}\n", getpid(),
         stats.cycles, stats.local_collections, stats.barrier_faults, stats.live_bytes);
  fflush(stdout);
}

static void die(void) {
  gyre_collect();
  for (int i = 0; i < 10; i++) gyre_collect_local();
  print_figures();
  if (!strcmp(*arguments, "fatal")) gyre_add_finalizer(new_cell(0), nullptr, nullptr);
  raise(strcmp(*arguments, "crash") ? SIGKILL : SIGSEGV);
}

static void run_child(void (*body)(void)) {
  pid_t child = fork();
  if (!child) {
    body();
    exit(0);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && !status);
}

static void nothing(void) {}

static void collect_elsewhere(void) {
  CHECK(!chdir("/"));
  gyre_collect();
  print_figures();
}

static void execute_arguments(void) {
  execvp(*arguments, arguments);
  _exit(1);
}

// Of its three children, the first does not use Gyre, and the last is another program.
static void have_children(void) {
  for (int i = 0; i < 10; i++) gyre_collect_local();
  run_child(nothing);
  run_child(collect_elsewhere);
  run_child(execute_arguments);
  gyre_collect();
}

static void reuse_descriptors(void) {
  gyre_collect();
  int own = open(*arguments, O_WRONLY | O_CREAT, 0600);
  for (int descriptor = 3; descriptor < own; descriptor++) CHECK(dup2(own, descriptor) >= 0);
  gyre_collect();
}

static void run_out_of_room(void) {
  CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 * KIB, 4 * KIB}));
  for (int i = 0; i < 50; i++) gyre_collect();
}

static void configure(void) {
  gyre_configure(&(gyre_options){.log = true, .trace = *arguments});
  memset(*arguments, 'x', strlen(*arguments));
  gyre_collect();
}

static const struct {
  const char *name;
  void (*run)(void);
} scenarios[] = {
    {"nothing", nothing},
    {"collect", gyre_collect},
    {"work", work},
    {"outrun_marking", outrun_marking},
    {"name_threads", name_threads},
    {"flood", flood},
    {"exit_amid_work", exit_amid_work},
    {"die", die},
    {"have_children", have_children},
    {"reuse_descriptors", reuse_descriptors},
    {"run_out_of_room", run_out_of_room},
    {"configure", configure},
};

int main(int argc, char **argv) {
  CHECK(argc > 1);
  arguments = argv + 2;
  CHECK(!pthread_setname_np(pthread_self(), "subject"));  // It may have an emulator's name.
  size_t i = 0;
  while (strcmp(scenarios[i].name, argv[1]) != 0) CHECK(++i < COUNT_OF(scenarios));
  scenarios[i].run();
  print_figures();
  return 0;
}
