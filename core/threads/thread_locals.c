#include "core/threads/thread_locals.h"

#include <dlfcn.h>

#include "core/base/guarded.h"

// The keys after the first 32 are in blocks of 32, each a sequence number and a value.
enum { KEY_BLOCKS = 32, KEY_BLOCK_BYTES = 32 * 2 * sizeof(uintptr_t), MAX_MODULES = 1 << 16 };

static struct {
  size_t descriptor_size, static_size;
  int32_t vector_offset, keys_offset;  // In the descriptor.
  bool variables_below_descriptor;
} glibc;

// The loader's table of the libraries that have thread-local variables. It is a list of parts, none
// of which is ever freed.
static struct {
  uintptr_t first_part;
  int32_t length_offset, next_offset, slots_offset;  // In a part.
  int32_t slot_size, library_offset;
  int32_t block_size_offset;  // In a library's link_map.
} modules;

static void *find(const char *name) {
  void *address = dlsym(RTLD_DEFAULT, name);
  if (!address) gyre_fatal("%s was not found: Gyre needs glibc 2.35 or later, shared", name);
  return address;
}

// A member is described as its size, its count and its offset.
static int32_t member_offset(const char *name) { return ((const int32_t *)find(name))[2]; }

static READS_ANY_MEMORY uintptr_t word_at(uintptr_t address) {
  return LOAD_ACQUIRE((const gyre_word *)address);
}

static void learn_module_table(void) {
  modules.first_part = word_at((uintptr_t)find("_rtld_global") +
                               member_offset("_thread_db_rtld_global__dl_tls_dtv_slotinfo_list"));
  modules.length_offset = member_offset("_thread_db_dtv_slotinfo_list_len");
  modules.next_offset = member_offset("_thread_db_dtv_slotinfo_list_next");
  modules.slots_offset = member_offset("_thread_db_dtv_slotinfo_list_slotinfo");
  modules.slot_size = *(const int32_t *)find("_thread_db_sizeof_dtv_slotinfo");
  modules.library_offset = member_offset("_thread_db_dtv_slotinfo_map");
  // This one is not described. The block's alignment and its first byte's offset lie in between.
  modules.block_size_offset =
      member_offset("_thread_db_link_map_l_tls_offset") - 3 * (int32_t)sizeof(size_t);
}

void gyre_learn_thread_layout(void) {
  learn_module_table();
  glibc.descriptor_size = *(const uint32_t *)find("_thread_db_sizeof_pthread");
  glibc.vector_offset = member_offset("_thread_db_pthread_dtvp");
  glibc.keys_offset = member_offset("_thread_db_pthread_specific");
  size_t alignment;
  ((void (*)(size_t *, size_t *))find("_dl_get_tls_static_info"))(&glibc.static_size, &alignment);
  glibc.variables_below_descriptor = (uintptr_t)&gyre_this_context < pthread_self();
}

// 0 if the library has been unloaded. Not malloc's size of the block, which may have been freed.
static size_t block_size_of(size_t module) {
  uintptr_t part = modules.first_part, size;
  for (; part && module >= word_at(part + modules.length_offset);
       part = word_at(part + modules.next_offset)) {
    module -= word_at(part + modules.length_offset);
  }
  if (!part) return 0;
  uintptr_t slot = part + modules.slots_offset + module * modules.slot_size;
  uintptr_t library = word_at(slot + modules.library_offset);
  if (!library || !gyre_try_read(&size, (void *)(library + modules.block_size_offset), 1)) return 0;
  FENCE_ACQUIRE();
  return word_at(slot + modules.library_offset) == library ? size : 0;
}

// Libraries that were loaded later have blocks from malloc. The thread's vector lists them, as
// pairs of the block and what to free; the pair before the first holds their number.
static READS_ANY_MEMORY void visit_dynamic_blocks(uintptr_t descriptor, gyre_range_fn *visit,
                                                  void *state) {
  const uintptr_t *vector = *(const uintptr_t *const *)(descriptor + glibc.vector_offset);
  uintptr_t count, pair[2];
  if (!gyre_try_read(&count, vector - 2, 1)) return;
  for (size_t module = 1; module <= min_size(count, MAX_MODULES); module++) {
    if (!gyre_try_read(pair, vector + 2 * module, 2)) return;
    if (pair[1] && pair[0] - pair[1] <= MIB) visit(state, pair[0], pair[0] + block_size_of(module));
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
