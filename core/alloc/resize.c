// Resizing is allocating and copying, so other references to the old object stay good.

#include "barriers/slot.h"
#include "core/mark/weak.h"

constexpr size_t PIECE_BYTES = 16 * KIB;

static void check_old_size(const void *old, size_t count, size_t element) {
  if (!count) return;
  enter_gyre();
  uintptr_t address = (uintptr_t)old, object = in_heap(address) ? gyre_find_object(address) : 0;
  size_t room = object ? object + gyre_object_size(object) - address : 0;
  if (element && count > room / element) {
    gyre_fatal("cannot resize %p: it is no object of at least %zu x %zu bytes", old, count,
               element);
  }
  leave_gyre();
}

// Copies whole words, each through the barrier if it is a slot. `to` is new and all zero.
static void copy_words(gyre_word *to, const gyre_word *from, size_t count, gyre_site site) {
  gyre_thread *thread = enter_gyre();
  for (size_t i = 0; i < count; i++) {
    uint8_t side = side_at((uintptr_t)(to + i));
    gyre_slot slot = {to + i, kind_in_side(side, (uintptr_t)(to + i)), side, 0};
    uintptr_t word =
        slot.kind == SLOT_WEAK ? gyre_read_weak_slot(thread, from + i) : LOAD_RELAXED(from + i);
    if (!slot.kind || !word || (slot.kind != SLOT_WEAK && side & GYRE_SIDE_QUIET)) {
      STORE_RELAXED(to + i, word);
    } else {
      write_slot(thread, &slot, word, site);
    }
  }
  leave_gyre();
}

static void *copy_into(void *object, const void *old, size_t bytes, bool has_slots,
                       gyre_site site) {
  size_t done = 0;
  for (size_t piece; object && has_slots && bytes - done >= sizeof(gyre_word); done += piece) {
    piece = align_down(min_size(PIECE_BYTES, bytes - done), sizeof(gyre_word));
    copy_words((gyre_word *)((char *)object + done), (const gyre_word *)((const char *)old + done),
               piece / sizeof(gyre_word), site);
  }
  if (object && done < bytes) memcpy((char *)object + done, (const char *)old + done, bytes - done);
  gyre_keep_alive(old);
  return object;
}

void *gyre_resize_array(const gyre_layout *layout, const void *array, size_t old_count,
                        size_t count) {
  check_old_size(array, old_count, layout->size);
  return copy_into(gyre_alloc_array(layout, count), array,
                   min_size(old_count, count) * layout->size, layout->runs[0].count,
                   THIS_SITE(nullptr));
}

void *gyre_resize_bytes(const void *object, size_t old_bytes, size_t bytes) {
  return gyre_resize_array(GYRE_LAYOUT_OF(char), object, old_bytes, bytes);
}

void *gyre_resize_conservative(const void *object, size_t old_bytes, size_t bytes) {
  check_old_size(object, old_bytes, 1);
  return copy_into(gyre_alloc_conservative(bytes), object, min_size(old_bytes, bytes), true,
                   THIS_SITE(nullptr));
}

void *gyre_resize_fields(gyre_field_kind kind, const void *array, size_t old_count, size_t count) {
  check_old_size(array, old_count, sizeof(gyre_word));
  void *resized = gyre_alloc_fields(nullptr, 0, kind, count);
  if (resized) gyre_copy_fields(resized, array, min_size(old_count, count), kind);
  return resized;
}
