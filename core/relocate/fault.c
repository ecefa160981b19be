// The read barrier's fault handler. It runs with every other signal blocked, so no handshake comes
// between finding an address and patching the register. It never allocates, waits for a lock or
// fails.

#include "core/relocate/fault.h"

#include "arch/arch.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/heap/forwarding.h"
#include "core/relocate/code_ranges.h"
#include "core/relocate/copy.h"
#include "core/roots/roots.h"
#include "core/threads/plan.h"

// These bound the work of one fault.
enum { MAX_EXTRA_COPIES = 3, MAX_OBJECTS = 48 };

bool gyre_handler_ignores_ring;

// The objects that stale fields led to. The program is about to read their fields.
typedef struct {
  size_t copies_left;
  size_t count;
  uintptr_t objects[MAX_OBJECTS];
} healing;

static uintptr_t relocate(uintptr_t address, size_t *copies_left) {
  while ((address = gyre_follow(address)) && is_old_address(address)) {
    if (!*copies_left) return 0;
    --*copies_left;
    gyre_copy_block(block_of(address));
  }
  return address;
}

// As is_old_address, from a table that stays in the cache. No rendezvous comes during a handler.
static bool is_evacuated(uintptr_t address) {
  return LOAD_RELAXED(&chunk_of(address)->evacuated) >> address / BLOCK_SIZE % CHUNK_BLOCKS & 1;
}

static bool may_be_stale(uintptr_t word) {
  uintptr_t address = address_in(word, SLOT_AMBIGUOUS);
  return address && is_evacuated(address);
}

static void heal_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  healing *self = state;
  if (kind == SLOT_DATA || kind == SLOT_AMBIGUOUS) return;
  uintptr_t word = LOAD_RELAXED(slot), old = address_in(word, kind);
  if (!old || !is_evacuated(old)) return;
  uintptr_t current = relocate(old, &self->copies_left);
  if (!current || !COMPARE_AND_SWAP(slot, word, word + (current - old))) return;
  // What a weak slot leads to may be dead, and being swept.
  if (kind != SLOT_STRONG && kind != SLOT_TAGGED) return;
  if (self->count < MAX_OBJECTS) self->objects[self->count++] = current;
}

// The ring is cleared whenever an object that it names could be freed or protected. Only a declared
// field is healed: of such an object, of the program's static data, or of a registered range.
static void heal_recorded(healing *self, gyre_word *field) {
  uintptr_t address = (uintptr_t)field;
  gyre_slot_kind kind;
  if (in_heap(address)) {
    if (is_evacuated(address) || !may_be_stale(LOAD_RELAXED(field))) return;
    heal_slot(self, field, kind_in_side(side_at(address), address));
  } else if ((kind = gyre_static_kind(field, false))) {
    heal_slot(self, field, kind);
  } else if (gyre_this_context.ready) {  // If not, another thread may be forking.
    gyre_visit_word_in_range(field, false, heal_slot, self);
  }
}

static void process_ring(gyre_thread *thread) {
  healing self = {.copies_left = MAX_EXTRA_COPIES};
  size_t next = (const void **)thread->context->ring_cursor - thread->ring;
  for (size_t age = 1; age <= GYRE_RING_ENTRIES; age++) {
    const void **entry = &thread->ring[(next - age) % GYRE_RING_ENTRIES];
    if (*entry) heal_recorded(&self, (gyre_word *)*entry);
    *entry = nullptr;
  }
  gyre_heap_view heap = view_heap();
  for (size_t i = 0; i < self.count; i++) {
    uintptr_t object = align_down(self.objects[i], GRANULE);
    visit_simple_object(&heap, object, side_at(object), 0, heal_slot, &self);
  }
}

static bool holds_old_address(const uintptr_t *reg) {
  return reg && in_heap(*reg) && is_old_address(*reg);
}

bool gyre_serve_barrier_fault(ucontext_t *context, uintptr_t address) {
  if (!in_heap(address) || !is_old_address(address)) return false;
  uint64_t start = gyre_now();
  uintptr_t pc = gyre_arch_pc(context);
  gyre_access access =
      in_heap(pc) ? (gyre_access){GYRE_ACCESS_UNKNOWN, -1, -1} : gyre_arch_decode((const void *)pc);
  uintptr_t *reg = gyre_arch_register(context, access.base);
  if (!holds_old_address(reg)) reg = gyre_arch_register(context, access.index);
  bool allowed = access.kind == GYRE_ACCESS_USE ||
                 (access.kind == GYRE_ACCESS_ORDINARY && gyre_is_registered_code(pc));
  uintptr_t current = allowed && holds_old_address(reg) ? relocate(*reg, &(size_t){SIZE_MAX}) : 0;
  if (!current) {
    gyre_fatal_in_handler(
        context,
        "the object at %#lx has moved or died, and a pointer to it was hidden "
        "from Gyre; keep pointers in fields or on the stack, or retain the object",
        (unsigned long)address);
  }
  *reg = current;
  if (gyre_this_context.thread && !gyre_handler_ignores_ring)
    process_ring(gyre_this_context.thread);
  TALLY(barrier_faults, 1);
  COUNT(fault_ns, gyre_end_pause("barrier fault", start));
  return true;
}
