// An ephemeron is one granule: its key, and its value.

#include "barriers/slot.h"
#include "core/alloc/allocate.h"
#include "core/mark/shade.h"
#include "core/mark/weak.h"

struct gyre_ephemeron {
  gyre_word key, value;
};

static gyre_slot slot_at(const gyre_word *word, gyre_slot_kind kind) {
  uintptr_t address = (uintptr_t)word;
  if (!in_heap(address) || kind_in_side(side_at(address), address) != kind) {
    gyre_fatal("%p is no ephemeron", (void *)align_down(address, GRANULE));
  }
  return (gyre_slot){(gyre_word *)word, kind, side_at(address), 0};
}

gyre_ephemeron *gyre_new_ephemeron(void *key, void *value) {
  gyre_ephemeron *self =
      gyre_allocate(&(gyre_shape){.bytes = sizeof *self, .special = SIDE_EPHEMERON});
  if (!self || !key) return self;
  gyre_thread *thread = enter_gyre();
  gyre_slot key_slot = slot_at(&self->key, SLOT_KEY),
            value_slot = slot_at(&self->value, SLOT_VALUE);
  write_slot(thread, &key_slot, (uintptr_t)key, THIS_SITE(nullptr));
  write_slot(thread, &value_slot, (uintptr_t)value, THIS_SITE(nullptr));
  leave_gyre();
  return self;
}

void *gyre_ephemeron_key(const gyre_ephemeron *self) {
  slot_at(&self->key, SLOT_KEY);
  return gyre_use_word(gyre_read_weak_word(&self->key));
}

// Reading the key keeps it for this cycle. The marker may not have got to the value, though, and
// will not if the ephemeron is dropped.
void *gyre_ephemeron_value(const gyre_ephemeron *self) {
  gyre_thread *thread = enter_gyre();
  slot_at(&self->key, SLOT_KEY);
  uintptr_t value = gyre_read_weak_slot(thread, &self->key) ? gyre_record_word(&self->value) : 0;
  if (thread->conditions & WHILE_MARKING && in_heap(value)) gyre_shade(thread, value);
  leave_gyre();
  return gyre_use_word(value);
}

void gyre_set_ephemeron_value(gyre_ephemeron *self, void *value) {
  gyre_thread *thread = enter_gyre();
  gyre_slot slot = slot_at(&self->value, SLOT_VALUE);
  if (gyre_read_weak_slot(thread, &self->key))
    write_slot(thread, &slot, (uintptr_t)value, THIS_SITE(nullptr));
  leave_gyre();
}
