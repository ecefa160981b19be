#include "tests/promises/sole_pointer.h"

#include <string.h>

static cell_field array;
static size_t wanted_bytes, wanted_offset;
static uintptr_t disguised;

static void build(void) {
  char *bytes = memset(gyre_alloc_bytes(wanted_bytes), FILLING, wanted_bytes);
  GYRE_STORE(array, (void *)bytes);
  disguised = test_disguise(bytes + wanted_offset);
}

void *sole_pointer(size_t bytes, size_t offset) {
  gyre_thread_attach();
  wanted_bytes = bytes;
  wanted_offset = offset;
  build_sparsely(build);
  void *pointer = test_reveal(disguised);
  forget(&array);
  return pointer;
}
