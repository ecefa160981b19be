// Loaded libraries, and the loader's lock.

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tests/process/workload.h"

typedef void **slot_fn(void);

static __attribute__((noinline)) void fill_slot(slot_fn *slot) { *slot() = new_list(); }

static void *load_and_unload(void *unused) {
  for (int round = 0; round < 4; round++) {
    void *plugin = dlopen("tests/process/libplugin.so", RTLD_NOW);
    CHECK(plugin);
    slot_fn *slot = (__extension__(slot_fn *) dlsym(plugin, "plugin_slot"));
    CHECK(!*slot());
    fill_slot(slot);
    test_scrub_stack();
    gyre_collect_local();
    test_churn(2 * MIB);
    work_until_moved();
    check_list(*slot());
    CHECK(!dlclose(plugin));
  }
  return unused;
}

SCENARIO(Libraries, SolePointerInAThreadLocal) {
  start_workload();
  load_and_unload(nullptr);
  join_thread(start_thread(load_and_unload, nullptr));
}

SCENARIO(Libraries, LoadedAndUnloadedInALoop) {
  start_workload();
  for (int round = is_emulated() ? 50 : 1000; round || test_stats().cycles < 10; round -= !!round) {
    void *plugin = dlopen("tests/process/libplugin.so", RTLD_NOW);
    CHECK(plugin);
    fill_slot(__extension__(slot_fn *) dlsym(plugin, "plugin_slot"));
    CHECK(!dlclose(plugin));
    work_a_little();
  }
  work_until_fault();
}

// glibc frees an unloaded library's block before it forgets it, and a handshake may come in
// between. By then malloc may have written anything around the block.
SCENARIO(Libraries, AThreadLocalBlockMayHaveJustBeenFreed) {
  skip_under_asan("it guards the words before a block");
  void *plugin = dlopen("tests/process/libplugin.so", RTLD_NOW), *block;
  CHECK(plugin);
  fill_slot(__extension__(slot_fn *) dlsym(plugin, "plugin_slot"));
  CHECK(!dlinfo(plugin, RTLD_DI_TLS_DATA, &block) && block && !dlclose(plugin));
  volatile size_t *header = (size_t *)block - 1;
  size_t size = *header;
  *header = (size_t)1 << 60;
  gyre_collect_local();
  gyre_collect();
  *header = size;
  CHECK(test_stats().cycles > 0);
}

static GYRE_FIELD(node) * field_in_plugin;
static atomic_bool in_callback, stopping;

// A library's static field makes every plan's collector need the loader's lock.
static void load_plugin_with_a_field(void) {
  void *plugin = dlopen("tests/process/libplugin.so", RTLD_NOW);
  CHECK(plugin && (field_in_plugin = dlsym(plugin, "plugin_field")));
  GYRE_STORE(*field_in_plugin, new_list());
}

static void *collect_during_callback(void *unused) {
  while (!in_callback) usleep(100);
  gyre_collect();
  return unused;
}

static int allocate_and_collect(struct dl_phdr_info *, size_t, void *) {
  in_callback = true;
  usleep(20000);  // For the other thread to come first.
  test_churn(8 * MIB);
  build_lists();
  gyre_collect();
  return 1;
}

CASE(Libraries, ACallbackOfTheLoaderMayCollect, ALL_PLANS) {
  load_plugin_with_a_field();
  pthread_t collector = start_thread(collect_during_callback, nullptr);
  CHECK(dl_iterate_phdr(allocate_and_collect, nullptr) == 1);
  join_thread(collector);
  check_list(GYRE_LOAD(*field_in_plugin));
  check_all_lists();
  CHECK(test_stats().cycles >= 2);
}

static void *load_during_callback(void *unused) {
  while (!in_callback) usleep(100);
  CHECK(dlopen("tests/process/libplugin.so", RTLD_NOW));
  return unused;
}

static void ignore(void *object, void *data) { (void)object, (void)data; }

// The first cycles would start Gyre's own threads, and pthread_create would wait for the dlopen.
CASE(Libraries, ACallbackMayCollectWhileDlopenWaitsForIt, ALL_PLANS) {
  for (int i = 0; i < 100; i++) gyre_add_finalizer(new_list(), ignore, nullptr);
  pthread_t loader = start_thread(load_during_callback, nullptr);
  CHECK(dl_iterate_phdr(allocate_and_collect, nullptr) == 1);
  join_thread(loader);
  check_all_lists();
  size_t run_here = gyre_run_finalizers();
  CHECK(run_here || test_stats().finalizers_run);
}

static void *collect_once_dlopen_waits(void *unused) {
  while (!in_callback) usleep(100);
  usleep(50000);
  gyre_collect();
  return unused;
}

static int collect_late(struct dl_phdr_info *, size_t, void *) {
  in_callback = true;
  usleep(500000);
  gyre_collect();
  return 1;
}

CASE(Libraries, ACallbackMayWaitForACollectorThatWantsAThread, ALL_PLANS) {
  for (int i = 0; i < 100; i++) gyre_add_finalizer(new_list(), ignore, nullptr);
  pthread_t loader = start_thread(load_during_callback, nullptr);
  pthread_t collector = start_thread(collect_once_dlopen_waits, nullptr);
  CHECK(dl_iterate_phdr(collect_late, nullptr) == 1);
  join_thread(loader);
  join_thread(collector);
}

static void count_report(const gyre_cycle_report *, void *count) { ++*(int *)count; }

static int listen_to_cycles(struct dl_phdr_info *, size_t, void *count) {
  in_callback = true;
  usleep(50000);  // For dlopen to be waiting.
  gyre_set_cycle_callback(count_report, count);
  return 1;
}

SCENARIO(Libraries, ACallbackMaySetTheCycleCallback) {
  int reports = 0;
  pthread_t loader = start_thread(load_during_callback, nullptr);
  CHECK(dl_iterate_phdr(listen_to_cycles, &reports) == 1);
  join_thread(loader);
  gyre_collect();
  gyre_set_cycle_callback(nullptr, nullptr);
  CHECK_EQUAL(reports, 1);
}

static atomic_bool in_finalizer;

static void collect_in_finalizer([[maybe_unused]] void *object, [[maybe_unused]] void *data) {
  if (!atomic_exchange(&in_finalizer, true)) collect_during_callback(nullptr);
}

static int await_finalizers(struct dl_phdr_info *, size_t, void *) {
  in_callback = true;
  gyre_run_finalizers();
  return 1;
}

CASE(Libraries, ACallbackMayWaitForAFinalizerThatCollects, ALL_PLANS) {
  load_plugin_with_a_field();
  for (int i = 0; i < 100; i++) gyre_add_finalizer(new_list(), collect_in_finalizer, nullptr);
  test_collect();
  while (!in_finalizer) usleep(100);
  CHECK(dl_iterate_phdr(await_finalizers, nullptr) == 1);
}

// Each field's list is in a chunk of its own, so that workers heal some of them.
static int move_what_fields_hold(struct dl_phdr_info *, size_t, void *plugin) {
  enum { FIELDS = 8 };
  GYRE_FIELD(node) *fields = dlsym(plugin, "plugin_fields");
  static GYRE_FIELD(node) ballast[FIELDS][512];
  for (int i = 0; i < FIELDS; i++) {
    GYRE_STORE(fields[i], new_list());
    for (int j = 0; j < 512; j++) GYRE_STORE(ballast[i][j], new_list());
    for (int j = 0; j < 64; j++) gyre_retain(gyre_alloc_bytes(30000));
  }
  for (int round = is_emulated() ? 2 : 20; round--;) gyre_collect();
  for (int i = 0; i < FIELDS; i++) check_list(GYRE_LOAD(fields[i]));
  return 1;
}

CASE(Libraries, WorkersHealFieldsWhileTheCollectorHasTheLoadersLock, CONCURRENT | STRESSED) {
  void *plugin = dlopen("tests/process/libplugin.so", RTLD_NOW);
  CHECK(plugin);
  gyre_collect();
  CHECK(dl_iterate_phdr(move_what_fields_hold, plugin) == 1);
}

// dlopen lists a library well before _dl_find_object knows it, and may finish at any moment.
static atomic_bool still_loading;

int __real__dl_find_object(void *address, struct dl_find_object *found);
int __wrap__dl_find_object(void *address, struct dl_find_object *found);
int __wrap__dl_find_object(void *address, struct dl_find_object *found) {
  return still_loading ? -1 : __real__dl_find_object(address, found);
}

static GYRE_WEAK_FIELD(node) watched;

static void collect_during_a_load(void *) {
  load_plugin_with_a_field();
  node *list = GYRE_LOAD(*field_in_plugin);
  GYRE_STORE(watched, list);
  still_loading = true;
  gyre_collect();
  still_loading = false;
  check_list(list);
}

CASE(Libraries, FieldsOfALibraryThatIsLoadedAgainStayRoots, MOVING_PLANS) {
  test_run_and_forget(collect_during_a_load, nullptr);
  test_collect();
  CHECK(GYRE_LOAD(watched));
  check_list(GYRE_LOAD(*field_in_plugin));
}

static int never_return(struct dl_phdr_info *, size_t, void *) {
  for (in_callback = true; in_callback;) pause();
  return 1;
}

static void *keep_the_loaders_lock(void *unused) {
  dl_iterate_phdr(never_return, nullptr);
  return unused;
}

FATAL_CASE(Libraries, AFatalReportDoesNotWaitForTheLoader, INHERITED_PLAN, SIGABRT,
           "no function.*#1 .*libc") {
  start_thread(keep_the_loaders_lock, nullptr);
  while (!in_callback) usleep(100);
  gyre_add_finalizer(new_list(), nullptr, nullptr);
}

static int linger(struct dl_phdr_info *, size_t, void *) {
  in_callback = true;
  usleep(20000);
  return 1;
}

static void *hold_the_loaders_lock(void *unused) {
  while (!stopping) dl_iterate_phdr(linger, nullptr), usleep(5000);
  return unused;
}

static void collect_in_child(void) {
  gyre_collect();
  check_list(GYRE_LOAD(*field_in_plugin));
}

CASE(Libraries, AForkedChildFindsTheLoaderUnlocked, ALL_PLANS) {
  skip_under_asan("a child may inherit its allocator locked");
  skip_if_emulated("QEMU cannot start a thread in the child of a process that has several");
  load_plugin_with_a_field();
  pthread_t holder = start_thread(hold_the_loaders_lock, nullptr);
  while (!in_callback) usleep(100);
  CHECK(await_child(start_child(collect_in_child)) == 0);
  stopping = true;
  join_thread(holder);
}

static thread_local bool is_profiled;
static atomic_int samples;

static int first_module(struct dl_phdr_info *, size_t, void *) { return 1; }

static void take_sample(int) { samples += dl_iterate_phdr(first_module, nullptr); }

// Sends the signal as if glibc had taken the lock, and not yet named its owner.
int __real_pthread_mutex_clocklock(pthread_mutex_t *, clockid_t, const struct timespec *);
int __wrap_pthread_mutex_clocklock(pthread_mutex_t *, clockid_t, const struct timespec *);
int __wrap_pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                   const struct timespec *until) {
  int error = __real_pthread_mutex_clocklock(mutex, clock, until);
  if (error || !is_profiled) return error;
  int owner = mutex->__data.__owner;
  __atomic_store_n(&mutex->__data.__owner, 0, __ATOMIC_SEQ_CST);
  raise(SIGPROF);
  __atomic_store_n(&mutex->__data.__owner, owner, __ATOMIC_SEQ_CST);
  return 0;
}

FATAL_CASE(Libraries, AProfilersHandlerMayListThemDuringABacktrace, INHERITED_PLAN, 0,
           "no object.*#1 .*libc") {
  static int no_object;
  signal(SIGPROF, take_sample);
  is_profiled = true;
  gyre_release(&no_object);
  is_profiled = false;
  CHECK(samples > 0);
}
