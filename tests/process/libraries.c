// Loaded libraries, and the loader's lock.

#include <dlfcn.h>
#include <link.h>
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
  load_and_unload(NULL);
  join_thread(start_thread(load_and_unload, NULL));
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

static int allocate_and_collect(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)module, (void)size, (void)unused;
  in_callback = true;
  usleep(20000);  // For the other thread to come first.
  test_churn(8 * MIB);
  build_lists();
  gyre_collect();
  return 1;
}

CASE(Libraries, ACallbackOfTheLoaderMayCollect, ALL_PLANS) {
  load_plugin_with_a_field();
  pthread_t collector = start_thread(collect_during_callback, NULL);
  CHECK(dl_iterate_phdr(allocate_and_collect, NULL) == 1);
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
  for (int i = 0; i < 100; i++) gyre_add_finalizer(new_list(), ignore, NULL);
  pthread_t loader = start_thread(load_during_callback, NULL);
  CHECK(dl_iterate_phdr(allocate_and_collect, NULL) == 1);
  join_thread(loader);
  check_all_lists();
  CHECK(gyre_run_finalizers() + test_stats().finalizers_run > 0);
}

static int linger(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)module, (void)size, (void)unused;
  in_callback = true;
  usleep(20000);
  return 1;
}

static void *hold_the_loaders_lock(void *unused) {
  while (!stopping) dl_iterate_phdr(linger, NULL), usleep(5000);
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
  pthread_t holder = start_thread(hold_the_loaders_lock, NULL);
  while (!in_callback) usleep(100);
  CHECK(await_child(start_child(collect_in_child)) == 0);
  stopping = true;
  join_thread(holder);
}
