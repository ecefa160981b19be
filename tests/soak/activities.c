#include "tests/soak/activities.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "tests/fibres/scheduler.h"
#include "tests/process/injection.h"

static thread_local sigjmp_buf landing;
static thread_local uint64_t handlers_random;
static int *volatile near_null = (int *)8;
static atomic_ulong profile_samples;

// Not in static data, where the conservative plan would take for roots all the addresses that a
// collection in a handler leaves behind.
static stack_t alternate_stack = {.ss_size = MIB / 4};

static void on_fault(int signal, siginfo_t *info, [[maybe_unused]] void *context) {
  if (info->si_addr != near_null) {
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, nullptr);
    return;
  }
  check_item(new_item(&handlers_random));
  siglongjmp(landing, 1);
}

static void on_profile(int) {
  check_part_of_graph(&handlers_random);
  profile_samples++;
}

void install_handlers(void) {
  CHECK(alternate_stack.ss_sp = malloc(alternate_stack.ss_size));
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  CHECK(!sigaction(SIGSEGV, &action, nullptr) && signal(SIGPROF, on_profile) != SIG_ERR);
}

uint64_t count_profile_samples(void) { return profile_samples; }

static void mutate(uint64_t *random) {
  errno = EDOM;
  change_graph(random);
  CHECK(errno == EDOM);
  work_a_little();
}

static void collect(uint64_t *random) {
  item *held = new_item(random);
  (random_below(random, 4) ? gyre_collect_local : gyre_collect)();
  check_item(held);
}

static void block_signals(uint64_t *random) {
  sigset_t all, old;
  sigfillset(&all);
  CHECK(!pthread_sigmask(SIG_BLOCK, &all, &old));
  change_graph(random);
  CHECK(!pthread_sigmask(SIG_SETMASK, &old, nullptr));
}

static void crash_and_recover(uint64_t *random) {
  stack_t stack = alternate_stack;
  stack.ss_flags = random_below(random, 2) ? SS_DISABLE : 0;
  CHECK(!sigaltstack(&stack, nullptr));
  item *volatile held = new_item(random);
  if (!sigsetjmp(landing, 1)) {
    *near_null = 1;
    CHECK(!"the store to a null pointer went through");
  }
  check_item(held);
}

static void descend_and_jump(uint64_t *random, size_t depth) {
  item *held = new_item(random);
  if (depth) descend_and_jump(random, depth - 1);
  if (near_null) siglongjmp(landing, 1);
  check_item(held);
}

static void jump(uint64_t *random) {
  item *volatile held = new_item(random);
  if (!sigsetjmp(landing, 0)) descend_and_jump(random, random_below(random, 100));
  check_item(held);
}

static void sleep_in_full(uint64_t *random) {
  item *held = new_item(random);
  int ms = (int)random_below(random, 50);
  uint64_t start = test_now();
  size_t way = random_below(random, 3);
  if (way == 0) CHECK(!nanosleep(&(struct timespec){.tv_nsec = ms * 1000000L}, nullptr));
  if (way == 1) CHECK(!poll(nullptr, 0, ms));
  if (way == 2)
    CHECK(!select(0, nullptr, nullptr, nullptr, &(struct timeval){.tv_usec = ms * 1000L}));
  CHECK(test_now() - start >= ms * 1000000UL);
  check_item(held);
}

static const char greeting[] = "from one object to another";

static void *read_into_object(void *file) {
  char *buffer = gyre_alloc_bytes(sizeof greeting);
  test_litter(4096);
  CHECK(read(*(int *)file, buffer, sizeof greeting) == sizeof greeting);
  return buffer;
}

static void block_in_read(uint64_t *random) {
  int ends[2];
  CHECK(!pipe(ends));
  pthread_t reader = start_thread(read_into_object, &ends[0]);
  char *text = memcpy(gyre_alloc_bytes(sizeof greeting), greeting, sizeof greeting);
  usleep(random_below(random, 300000));
  CHECK(write(ends[1], text, sizeof greeting) == sizeof greeting);
  CHECK(!strcmp(join_thread(reader), greeting) && !close(ends[0]) && !close(ends[1]));
}

static void *return_item(void *seed) {
  uint64_t random = (uintptr_t)seed;
  check_part_of_graph(&random);
  item *result = new_item(&random);
  if (random_below(&random, 2)) pthread_exit(result);
  return result;
}

static int run_unwrapped(void *seed) {
  check_item(new_item(&(uint64_t){(uintptr_t)seed}));
  return 0;
}

static void *check_and_post(void *done) {
  check_part_of_graph(&(uint64_t){(uintptr_t)done});
  sem_post(done);
  return nullptr;
}

static void churn_threads(uint64_t *random) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) threads[i] = start_thread(return_item, (void *)test_random(random));
  thrd_t unwrapped;
  CHECK(thrd_create(&unwrapped, run_unwrapped, (void *)test_random(random)) == thrd_success);
  sem_t *done = gyre_alloc_bytes(sizeof *done);
  CHECK(!sem_init(done, 0, 0) && !pthread_detach(start_thread(check_and_post, done)));
  CHECK(!sem_wait(done) && thrd_join(unwrapped, nullptr) == thrd_success);
  for (int i = 0; i < 4; i++) check_item(join_thread(threads[i]));
}

static void check_when_cancelled(void *held) { check_item(held); }

static void *work_until_cancelled(void *seed) {
  uint64_t random = (uintptr_t)seed;
  pthread_cleanup_push(check_when_cancelled, new_item(&random));
  for (;; usleep(random_below(&random, 2000))) check_item(new_item(&random));
  pthread_cleanup_pop(0);
  return nullptr;
}

static void cancel_thread(uint64_t *random) {
  pthread_t thread = start_thread(work_until_cancelled, (void *)test_random(random));
  usleep(random_below(random, 10000));
  CHECK(!pthread_cancel(thread) && join_thread(thread) == PTHREAD_CANCELED);
}

static void go_on_in_child(void) {
  // QEMU cannot start a thread in the child of a process that has several.
  if (!is_emulated()) {
    change_graph(&(uint64_t){getpid()});
    gyre_collect();
  }
  check_graph();
}

static void start_process(uint64_t *random) {
  if (random_below(random, 2)) {
    CHECK(await_child(start_child(go_on_in_child)) == 0);
    return;
  }
  char *words[] = {"sh", "-c", strcpy(gyre_alloc_bytes(8), "exit 7"), nullptr};
  pid_t child;
  CHECK(!posix_spawn(&child, "/bin/sh", nullptr, nullptr, words, environ) &&
        await_child(child) == 7);
}

static void load_library(uint64_t *random) {
  void *plugin = dlopen("tests/process/libplugin.so", RTLD_NOW);
  CHECK(plugin);
  void **slot = (__extension__(void **(*)(void)) dlsym(plugin, "plugin_slot"))();
  GYRE_FIELD(item) *field = dlsym(plugin, "plugin_field");
  GYRE_STORE(*field, new_item(random));
  *slot = new_item(random);
  test_scrub_stack();
  change_graph(random);
  check_item(*slot);
  check_item(GYRE_LOAD(*field));
  CHECK(!dlclose(plugin));
}

static int allocate_in_callback(struct dl_phdr_info *, size_t, void *random) {
  change_graph(random);
  return 1;
}

static void list_libraries(uint64_t *random) {
  CHECK(dl_iterate_phdr(allocate_in_callback, random) == 1);
}

static void post_from_timer(union sigval done) { check_and_post(done.sival_ptr); }

static void await_timer(uint64_t *random) {
  sem_t *done = gyre_alloc_bytes(sizeof *done);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = post_from_timer};
  event.sigev_value.sival_ptr = done;
  struct itimerspec once = {.it_value.tv_nsec = 1 + (long)random_below(random, 10000000)};
  timer_t timer;
  CHECK(!sem_init(done, 0, 0) && !timer_create(CLOCK_MONOTONIC, &event, &timer));
  CHECK(!timer_settime(timer, 0, &once, nullptr) && !sem_wait(done) && !timer_delete(timer));
}

static void migrate_fibres(uint64_t *random) {
  size_t count = 2 + random_below(random, 200);
  fibre_outcome outcome = run_fibres(count, 2);
  CHECK(outcome.migrations == count && !outcome.damaged);
}

static void refuse_a_call(uint64_t *random) {
  inject_failure(random_below(random, 2) ? SYS_mprotect : SYS_mremap,
                 1 + (long)random_below(random, 4), false);
}

const activity activities[] = {
    {"mutations", mutate, 0, true, 0},
    {"more mutations", mutate, 0, true, 0},
    {"collections", collect, 100, true, 0},
    {"masks", block_signals, 10, true, 0},
    {"crashes", crash_and_recover, 10, true, 0},
    {"jumps", jump, 20, true, 0},
    {"sleeps", sleep_in_full, 0, false, 0},
    {"reads", block_in_read, 0, false, 1},
    {"thread churns", churn_threads, 30, false, 6},
    {"cancellations", cancel_thread, 10, false, 1},
    {"processes", start_process, 500, false, 0},
    {"libraries", load_library, 20, true, 0},
    {"loader callbacks", list_libraries, 100, true, 0},
    {"timers", await_timer, 30, false, 1},
    {"fibre runs", migrate_fibres, 1000, true, 1},
    {"injections", refuse_a_call, 400, false, 0},
};
