// Very large structures. FULL_SIZE needs about 5 GB of memory.

#include <sys/resource.h>

#include "tests/process/workload.h"

#ifdef FULL_SIZE
#define COUNT ((size_t)100000000)
#define OBJECT_BYTES (4096 * MIB + 1)
#else
#define COUNT ((size_t)(is_emulated() ? 500000 : 4000000))
#define OBJECT_BYTES (256 * MIB + 1)
#endif

typedef GYRE_FIELD(node) node_field;

// Side tables take a tenth; a mark stack with an entry for each object would take a third or more.
static void check_peak_memory(size_t live_bytes) {
  test_collect();
  CHECK(test_stats().live_bytes >= live_bytes);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  CHECK(is_emulated() || (size_t)usage.ru_maxrss * 1024 < live_bytes / 4 * 5 + 48 * MIB);
}

SCENARIO(Sizes, LongList) {
  const size_t count = COUNT;
  static node_field head;
  for (size_t i = 0; i < count; i++) {
    node *added = GYRE_NEW(node);
    added->value = i;
    GYRE_STORE(added->next, GYRE_LOAD(head));
    GYRE_STORE(head, added);
  }
  check_peak_memory(count * sizeof(node));
  size_t left = count;
  for (node *at = GYRE_LOAD(head); at; at = GYRE_LOAD(at->next)) CHECK(at->value == --left);
  CHECK(!left);
}

SCENARIO(Sizes, WideArray) {
  const size_t count = COUNT;
  node_field *array = gyre_retain(GYRE_NEW_FIELDS(node_field, count));
  for (size_t i = 0; i < count; i++) {
    node *added = GYRE_NEW(node);
    added->value = i;
    GYRE_STORE(array[i], added);
  }
  check_peak_memory(count * (sizeof(node) + sizeof *array));
  for (size_t i = 0; i < count; i++) CHECK(GYRE_LOAD(array[i])->value == i);
}

SCENARIO(Sizes, HugeObjectHeldByItsLastByte) {
  char *volatile last = (char *)gyre_alloc_bytes(OBJECT_BYTES) + OBJECT_BYTES - 1;
  *last = 42;
  test_scrub_stack();
  for (int round = 0; round < 2; round++) build_lists(), gyre_collect();
  CHECK(test_stats().live_bytes >= OBJECT_BYTES && *last == 42 && last[1 - OBJECT_BYTES] == 0);
}
