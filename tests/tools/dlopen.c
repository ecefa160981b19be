// This program is not linked with Gyre, which comes with a library that it loads. It runs once as
// it is, and once with libgyre.so in LD_PRELOAD.

#include <dlfcn.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tests/api/cases.h"
#include "tests/tools/plugin.h"

static void *library;

static const plugin_calls *load(void) {
  library = dlopen("tests/tools/libplugin.so", RTLD_NOW);
  if (!library) fail_case(__FILE__, __LINE__, "%s", dlerror());
  return dlsym(library, "calls");
}

static bool is_preloaded(void) { return getenv("LD_PRELOAD"); }
static bool is_loaded(void) { return dlopen("libgyre.so", RTLD_NOW | RTLD_NOLOAD); }

CASE(Dlopen, WrapsNothingUnlessPreloaded, CONCURRENT) {
  CHECK_EQUAL(is_loaded(), is_preloaded());
  load();
  Dl_info found;
  CHECK(dladdr(dlsym(RTLD_DEFAULT, "nanosleep"), &found));
  CHECK_EQUAL(strstr(found.dli_fname, "libgyre.so") != nullptr, is_preloaded());
}

CASE(Dlopen, DoesNotCutASleepShort, ALL_PLANS | VERIFIED) {
  load()->sleep_amid_cycles(!is_preloaded());
}

static sigjmp_buf landing;
static volatile sig_atomic_t urgent_signals;
static void *volatile fault_address;

static void on_signal(int signal, siginfo_t *info, [[maybe_unused]] void *context) {
  if (signal == SIGURG) {
    urgent_signals++;
    return;
  }
  fault_address = info->si_addr;
  siglongjmp(landing, 1);
}

CASE(Dlopen, SharesItsSignalsWithTheProgram, CONCURRENT) {
  if (is_preloaded()) load();  // With the wrappers, handlers may come second.
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  CHECK(!sigaction(SIGSEGV, &action, nullptr) && !sigaction(SIGURG, &action, nullptr));
  const plugin_calls *plugin = load();
  char *volatile wild = (char *)0x100;
  if (!sigsetjmp(landing, 1)) {
    plugin->move_a_list();
    plugin->read_the_list();
    *wild = 0;
  }
  CHECK(fault_address == wild);
  CHECK_EQUAL(urgent_signals, 0);
  raise(SIGURG);
  CHECK_EQUAL(urgent_signals, 1);
}

static sem_t loaded;

static void *read_once_loaded(void *unused) {
  CHECK(!sem_wait(&loaded));
  load()->read_the_list();
  return unused;
}

CASE(Dlopen, AttachesAThreadThatIsOlder, CONCURRENT) {
  pthread_t thread;
  CHECK(!sem_init(&loaded, 0, 0) && !pthread_create(&thread, nullptr, read_once_loaded, nullptr));
  load()->move_a_list();
  CHECK(!sem_post(&loaded) && !pthread_join(thread, nullptr));
}

CASE(Dlopen, OutlivesDlclose, CONCURRENT | VERIFIED) {
  for (int i = 0; i < 3; i++) {
    const plugin_calls *plugin = load();
    plugin->move_a_list();
    plugin->read_the_list();
    CHECK(!dlclose(library));
    CHECK(!dlopen("tests/tools/libplugin.so", RTLD_NOW | RTLD_NOLOAD));
  }
  CHECK(is_loaded());
}
