#include "core/threads/thread_locals.h"

#include <dlfcn.h>
#include <malloc.h>

#include "core/base/guarded.h"

// The keys after the first 32 are in blocks of 32, each a sequence number and a value.
enum { KEY_BLOCKS = 32, KEY_BLOCK_BYTES = 32 * 2 * sizeof(uintptr_t), MAX_MODULES = 1 << 16 };

static struct {
  size_t descriptor_size, static_size;
  int32_t vector_offset, keys_offset;  // In the descriptor.
  bool variables_below_descriptor;
} glibc;

static void *find(const char *name) {
  void *address = dlsym(RTLD_DEFAULT, name);
  if (!address) gyre_fatal("%s was not found: Gyre needs glibc 2.35 or later, shared", name);
  return address;
}

// A member is described as its size, its count and its offset.
static int32_t member_offset(const char *name) { return ((const int32_t *)find(name))[2]; }

void gyre_learn_thread_layout(void) {
  glibc.descriptor_size = *(const uint32_t *)find("_thread_db_sizeof_pthread");
  glibc.vector_offset = member_offset("_thread_db_pthread_dtvp");
  glibc.keys_offset = member_offset("_thread_db_pthread_specific");
  size_t alignment;
  ((void (*)(size_t *, size_t *))find("_dl_get_tls_static_info"))(&glibc.static_size, &alignment);
  glibc.variables_below_descriptor = (uintptr_t)&gyre_this_context < pthread_self();
}

// Libraries that were loaded later have blocks from malloc. The thread's vector lists them, as
// pairs of the block and what to free; the pair before the first holds their number.
static READS_ANY_MEMORY void visit_dynamic_blocks(uintptr_t descriptor, gyre_range_fn *visit,
                                                  void *state) {
  const uintptr_t *vector = *(const uintptr_t *const *)(descriptor + glibc.vector_offset);
  uintptr_t modules, pair[2], probe;
  if (!gyre_try_read(&modules, vector - 2, 1)) return;
  for (size_t module = 1; module <= min_size(modules, MAX_MODULES); module++) {
    if (!gyre_try_read(pair, vector + 2 * module, 2)) return;
    if (!pair[1] || pair[0] - pair[1] > MIB || !gyre_try_read(&probe, (void *)pair[1], 1)) continue;
    visit(state, pair[0], pair[1] + malloc_usable_size((void *)pair[1]));
  }
}

READS_ANY_MEMORY void gyre_visit_thread_locals(const gyre_thread *thread, gyre_range_fn *visit,
                                               void *state) {
  uintptr_t descriptor = thread->handle, end = descriptor + glibc.descriptor_size;
  // Only the first thread's static variables are not at the top of its stack.
  if (descriptor < thread->stack_low || descriptor >= thread->stack_high) {
    visit(state, glibc.variables_below_descriptor ? end - glibc.static_size : descriptor,
          glibc.variables_below_descriptor ? end : end + glibc.static_size);
  }
  visit_dynamic_blocks(descriptor, visit, state);
  const uintptr_t *key_blocks = (const uintptr_t *)(descriptor + glibc.keys_offset);
  for (size_t i = 1; i < KEY_BLOCKS; i++) {
    if (key_blocks[i]) visit(state, key_blocks[i], key_blocks[i] + KEY_BLOCK_BYTES);
  }
}
