// The slow paths of the field mechanism and of the weak read.

#include "barriers/slot.h"
#include "core/mark/weak.h"

// Each of these is a tail call, so its return address is still in the program.
static NOINLINE void store_anywhere(void *field, uintptr_t value, gyre_field_kind kind,
                                    const char *site) {
  gyre_thread *thread = gyre_this_context.ready ? gyre_this_context.ready : gyre_get_ready();
  // The heap may have grown, and a thread that does not allocate would never hear of it.
  if (UNLIKELY(gyre_this_context.window_size != heap_size())) gyre_update_window(thread);
  gyre_slot slot = describe_slot(thread, field, kind, THIS_SITE(site));
  write_slot(thread, &slot, value, THIS_SITE(site));
  leave_gyre();
}

// With `shown`, the policies have no more interest in the value.
static NOINLINE void store_watched(gyre_word *field, uintptr_t value, gyre_field_kind kind,
                                   bool shown) {
  gyre_thread *thread = gyre_this_context.ready;
  gyre_slot slot = {field, (gyre_slot_kind)kind, GYRE_SIDE_DECLARED, 0};
  if (!shown) apply(policies_of(thread)->incoming, thread, &slot, value);
  replace_word(thread, &slot, value);
  leave_gyre();
}

// Stores a value that is not local. A field's first store often finds marking under way, but then
// no word leaves.
GYRE_INLINE void store_old(gyre_word *field, uintptr_t value, gyre_field_kind kind) {
  const gyre_context *context = &gyre_this_context;
  if (!context->old_granules) {
    bool shown = policies_of(context->ready)->only_local_words;
    if (!shown || LOAD_RELAXED(field)) return store_watched(field, value, kind, shown);
  }
  STORE_RELEASE(field, value);
  leave_gyre();
}

static NOINLINE void store_local(gyre_word *field, uintptr_t value, gyre_field_kind kind) {
  gyre_thread *thread = gyre_this_context.ready;
  gyre_object_fn *short_cut = policies_of(thread)->incoming_local;
  if (!short_cut) return store_watched(field, value, kind, false);
  short_cut(thread, kind == GYRE_KIND_TAGGED ? value & gyre_settings.tagging.address_mask : value);
  store_old(field, value, kind);
}

// Most stores that get here are valid, and in an old object; and most of those concern no policy.
// They take no further call.
GYRE_INLINE void store(gyre_word *field, uintptr_t value, gyre_field_kind kind, const char *site) {
  gyre_context *context = &gyre_this_context;
  gyre_hold_handshakes(context);
  gyre_heap_view heap = {context->window_base, context->window_size, context->side_bias};
  uintptr_t address = (uintptr_t)field;
  uint8_t side = address - heap.base < heap.size ? side_in_view(&heap, address) : 0;
  bool is_old_field = (side & (GYRE_SIDE_ALL_QUIET | GYRE_SIDE_DECLARED)) == GYRE_SIDE_DECLARED &&
                      (side >> (address / 4 & 2) & 3) == kind;
  uint8_t value_side = LIKELY(is_old_field) ? side_of_value(&heap, value, (gyre_slot_kind)kind) : 0;
  if (UNLIKELY(!(value_side & GYRE_SIDE_START) || !context->ready)) {
    store_anywhere(field, value, kind, site);
  } else if (value_side & GYRE_SIDE_LOCAL) {
    store_local(field, value, kind);
  } else {
    store_old(field, value, kind);
  }
}

static NOINLINE void store_other_kind(void *field, uintptr_t value, gyre_field_kind kind,
                                      const char *site) {
  store(field, value, kind, site);
}

void gyre_store_slow(void *field, uintptr_t value, gyre_field_kind kind, const char *site) {
  if (LIKELY(kind == GYRE_KIND_STRONG)) {
    store(field, value, GYRE_KIND_STRONG, site);
  } else {
    store_other_kind(field, value, kind, site);
  }
}

// What the program may see of a slot's word, which is `*raw`.
static uintptr_t visible_word(gyre_thread *thread, const gyre_slot *slot, uintptr_t *raw) {
  for (;;) {
    *raw = LOAD(slot->address);
    uintptr_t visible = slot->kind == SLOT_WEAK ? gyre_read_weak_slot(thread, slot->address) : *raw;
    if (visible == *raw || (!visible && LOAD(slot->address) == *raw)) return visible;
  }
}

// A block may be copied between following one word and the other, so both are followed until
// neither changes.
static bool are_same(uintptr_t a, uintptr_t b, gyre_slot_kind kind) {
  FENCE_ACQUIRE();  // If one is a new address, its block is seen to be copied.
  while (a != b && gyre_old_addresses_in_use) {
    uintptr_t next_a = gyre_followed_word(a, kind), next_b = gyre_followed_word(b, kind);
    if (next_a == a && next_b == b) break;
    a = next_a;
    b = next_b;
  }
  return a == b;
}

bool gyre_same_slow(gyre_ref a, gyre_ref b) {
  enter_gyre();
  bool same = are_same(a.bits, b.bits, SLOT_TAGGED);
  leave_gyre();
  return same;
}

// Stores if `expected` is NULL or the same as the slot's value, which it leaves in `*found`.
static bool swap(void *field, const uintptr_t *expected, uintptr_t value, gyre_field_kind kind,
                 gyre_site site, uintptr_t *found) {
  gyre_thread *thread = enter_gyre();
  gyre_slot slot = describe_slot(thread, field, kind, site);
  value = admit_word(thread, &slot, value, site);
  uintptr_t raw;
  bool matches;
  do {
    *found = visible_word(thread, &slot, &raw);
    matches = !expected || are_same(*found, *expected, (gyre_slot_kind)kind);
  } while (matches && !COMPARE_AND_SWAP(slot.address, raw, value));
  apply(policies_of(thread)->outgoing, thread, &slot, matches ? raw : value);
  leave_gyre();
  return matches;
}

uintptr_t gyre_exchange_word(void *field, uintptr_t value, gyre_field_kind kind, const char *site) {
  uintptr_t found;
  swap(field, nullptr, value, kind, THIS_SITE(site), &found);
  return found;
}

bool gyre_compare_and_swap_word(void *field, uintptr_t expected, uintptr_t value,
                                gyre_field_kind kind, const char *site) {
  uintptr_t found;
  return swap(field, &expected, value, kind, THIS_SITE(site), &found);
}

uintptr_t gyre_read_weak_slow(const void *field) {
  uintptr_t word = gyre_read_weak_slot(enter_gyre(), field);
  leave_gyre();
  return word;
}
