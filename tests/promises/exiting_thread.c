// A cycle that comes while GYRE_VERIFY is checking the loads of a thread that exits.

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/heap/heap.h"
#include "tests/promises/collector_thread.h"

static void *trapped_page;
static volatile int traps;

static void allow(int access) { CHECK(!mprotect(trapped_page, getpagesize(), access)); }

// The cycle may have to wait for this thread, and then this thread must not wait for it.
static void collect_in_trap(int) {
  traps++;
  allow(PROT_READ | PROT_WRITE);
  request_collection();
  while (collection_is_pending() && !gyre_get_context()->attention) nap(50);
}

// The check finds the object local, and then traps as it looks up whose it is. An array of this
// size is in a block that the cycle takes from the thread.
static void load_and_exit(void) {
  cell_field *fields = GYRE_NEW_FIELDS(cell_field, 100);
  CHECK(!GYRE_LOAD(fields[0]));
  trapped_page = (void *)align_down((uintptr_t)block_of((uintptr_t)fields), getpagesize());
  allow(PROT_NONE);
  gyre_thread_detach();
  gyre_keep_alive(fields);
}

CASE(ExitingThread, IsNotBlamedForLoadingFromItsOwnObject, CONCURRENT | VERIFIED) {
  signal(SIGSEGV, collect_in_trap);
  start_collector(nullptr);
  elsewhere(load_and_exit);
  await_collection();
  CHECK_EQUAL(traps, 1);
  CHECK_EQUAL(test_stats().cycles, 1);
}
