#include "core/life/resurrection.h"

#include "core/base/stats.h"
#include "core/heap/forwarding.h"
#include "core/roots/retained.h"

typedef struct {
  gyre_vector pending;  // Objects, with FROM_DEAD if they are dead or a dead one leads to them.
  bool from_dead;
  uintptr_t first_zombie;
} revival;

constexpr uintptr_t FROM_DEAD = 1;

static bool is_garbage(uintptr_t object) {
  return object && (test_bit(BITMAP_DEAD, object) || test_bit(BITMAP_NEWBORN, object));
}

// Blocks with garbage in them do not move, so no old address leads to any.
static uintptr_t garbage_in(uintptr_t word, gyre_slot_kind kind) {
  uintptr_t address = address_in(word, kind), object = address ? gyre_find_object(address) : 0;
  return is_garbage(object) ? object : 0;
}

static void revive(revival *self, uintptr_t object) {
  bool dead = clear_bit(BITMAP_DEAD, object);
  if (!clear_bit(BITMAP_NEWBORN, object) && !dead) return;
  if (dead && !self->from_dead) {
    TALLY(zombies, 1);
    if (!self->first_zombie) self->first_zombie = object;
  }
  if (!VECTOR_PUSH(&self->pending, uintptr_t, object | (dead || self->from_dead ? FROM_DEAD : 0))) {
    gyre_no_memory_for("a resurrected object's graph");
  }
}

static void revive_slot(void *self, gyre_word *slot, gyre_slot_kind kind) {
  uintptr_t object = garbage_in(LOAD_RELAXED(slot), kind);
  if (object) revive(self, object);
}

static void revive_all(gyre_thread *thread, uintptr_t object, const char *how) {
  revival self = {};
  revive(&self, object);
  while (self.pending.count) {
    uintptr_t next = VECTOR_AT(&self.pending, uintptr_t, --self.pending.count);
    self.from_dead = next & FROM_DEAD;
    gyre_visit_object(next & ~FROM_DEAD, revive_slot, &self);
  }
  gyre_vector_free(&self.pending);
  if (!self.first_zombie) return;
  gyre_warn(thread, GYRE_WARNING_RESURRECTION,
            "a finalizer resurrected the dead object at %#lx, by %s; it is kept as a zombie",
            (unsigned long)self.first_zombie, how);
}

static bool is_live_place(const gyre_thread *thread, const gyre_slot *slot) {
  uintptr_t address = (uintptr_t)slot->address;
  if (slot->traced) return !is_garbage(slot->traced);
  if (in_heap(address)) return !is_garbage(gyre_find_object(address));
  return address < thread->stack_low || address >= thread->stack_high;
}

static void on_incoming(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  uintptr_t object = garbage_in(word, slot->kind);
  if (!object) return;
  if (!slot->address) {
    if (!VECTOR_PUSH(&thread->retained_garbage, uintptr_t, object)) {
      gyre_no_memory_for("the objects that a finalizer retains");
    }
  } else if (is_live_place(thread, slot)) {
    revive_all(thread, object, "storing a reference that leads to it in live memory");
  }
}

const gyre_policy gyre_resurrection_policy = {.when = WHILE_FINALIZING, .incoming = on_incoming};

void gyre_check_retained_garbage(gyre_thread *thread) {
  gyre_vector *retained = &thread->retained_garbage;
  for (size_t i = 0; i < retained->count; i++) {
    uintptr_t object = VECTOR_AT(retained, uintptr_t, i);
    if (gyre_change_retain_count(object, 0)) revive_all(thread, object, "leaving it retained");
  }
  retained->count = 0;
}
