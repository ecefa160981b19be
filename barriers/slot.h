// What every mechanism does before the policies see a word: find out what the slot is, and check
// the value. The thread is inside Gyre.

#ifndef GYRE_BARRIERS_SLOT_H_
#define GYRE_BARRIERS_SLOT_H_

#include "core/heap/forwarding.h"
#include "core/roots/statics.h"
#include "core/threads/policy.h"

// Where a barrier was called: by the macro's text if it has any, and by its return address.
typedef struct {
  const char *text;
  const void *caller;
} gyre_site;

#define THIS_SITE(text) ((gyre_site){text, __builtin_return_address(0)})

// A program has stored a word that is no reference, and has been warned.
extern bool gyre_met_invalid_reference;

gyre_slot gyre_describe_unusual_slot(gyre_thread *thread, gyre_word *field, gyre_field_kind kind,
                                     gyre_site site);
void gyre_check_unusual_word(gyre_thread *thread, const gyre_slot *slot, uintptr_t word,
                             gyre_site site);
void gyre_admit_to_root(gyre_thread *thread, const gyre_slot *slot, gyre_site site);

GYRE_INLINE bool is_immediate(uintptr_t word, gyre_slot_kind kind) {
  const gyre_tagging *tagging = &gyre_settings.tagging;
  if (kind != SLOT_TAGGED) return !word;
  return (word & tagging->tag_mask) != tagging->reference_tag || !(word & tagging->address_mask);
}

// The side byte of the object that a valid word refers to, or just START for an immediate. With no
// branch on the value, which is seldom predictable.
GYRE_INLINE uint8_t side_of_value(const gyre_heap_view *heap, uintptr_t word, gyre_slot_kind kind) {
  uintptr_t is_reference = -(uintptr_t)!is_immediate(word, kind);
  if (kind == SLOT_TAGGED) word &= gyre_settings.tagging.address_mask;
  uintptr_t offset = (word - heap->base) & is_reference;
  if (UNLIKELY(offset >= heap->size || offset % GRANULE)) return 0;
  return side_in_view(heap, heap->base + offset);
}

// It is fatal if the heap has no field there, since its object would be lost.
GYRE_INLINE gyre_slot describe_slot(gyre_thread *thread, void *field, gyre_field_kind kind,
                                    gyre_site site) {
  uintptr_t address = (uintptr_t)field;
  if (!in_heap(address)) return (gyre_slot){field, (gyre_slot_kind)kind, 0, 0};
  uint8_t side = side_at(address);
  if (UNLIKELY(side & GYRE_SIDE_ALL_QUIET || kind_in_side(side, address) != (gyre_slot_kind)kind)) {
    return gyre_describe_unusual_slot(thread, field, kind, site);
  }
  return (gyre_slot){field, (gyre_slot_kind)kind, side, 0};
}

// Shows the policies a word that is coming in. Warns if it is not valid there, and makes a static
// slot a root.
GYRE_INLINE void show_incoming(gyre_thread *thread, const gyre_slot *slot, uintptr_t word,
                               gyre_site site) {
  uintptr_t address = address_in(word, slot->kind);
  if (address && UNLIKELY(!slot->side)) gyre_admit_to_root(thread, slot, site);
  uint8_t side = address                          ? (address % GRANULE ? 0 : side_at(address))
                 : is_immediate(word, slot->kind) ? GYRE_SIDE_START
                                                  : 0;
  if (UNLIKELY(!(side & GYRE_SIDE_START) || gyre_settings.verify))
    gyre_check_unusual_word(thread, slot, word, site);
  const gyre_policy_set *policies = policies_of(thread);
  bool is_old = (side & (GYRE_SIDE_START | GYRE_SIDE_LOCAL)) == GYRE_SIDE_START;
  if (!is_old || !policies->only_local_words) apply(policies->incoming, thread, slot, word);
}

// Returns the word to store, which is up to date if it can be, once the policies have seen it.
GYRE_INLINE uintptr_t admit_word(gyre_thread *thread, const gyre_slot *slot, uintptr_t word,
                                 gyre_site site) {
  if (UNLIKELY(gyre_old_addresses_in_use)) word = gyre_followed_word(word, slot->kind);
  show_incoming(thread, slot, word, site);
  return word;
}

// If two threads store at once, both may see the same old word. The word that is lost between them
// was incoming, which is all that a snapshot needs of it.
GYRE_INLINE void replace_word(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  gyre_policy_fn *const *outgoing = policies_of(thread)->outgoing;
  uintptr_t old = *outgoing ? LOAD_RELAXED(slot->address) : 0;
  STORE_RELEASE(slot->address, word);  // Whoever loads it sees the object, and that it is global.
  if (old) apply(outgoing, thread, slot, old);
}

GYRE_INLINE void write_slot(gyre_thread *thread, const gyre_slot *slot, uintptr_t word,
                            gyre_site site) {
  replace_word(thread, slot, admit_word(thread, slot, word, site));
}

#endif  // GYRE_BARRIERS_SLOT_H_
