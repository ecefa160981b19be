// The field barriers, on untyped words. <gyre/field.h> and <gyre/ref.h> give them types.
// Nothing here depends on the plan.

#ifndef GYRE_BARRIER_H_
#define GYRE_BARRIER_H_

#include <gyre/context.h>

GYRE_BEGIN_DECLARATIONS

// `site` names the store in reports, and may be NULL.
GYRE_API void gyre_store_slow(void *field, uintptr_t value, gyre_field_kind kind, const char *site);
GYRE_API uintptr_t gyre_exchange_word(void *field, uintptr_t value, gyre_field_kind kind,
                                      const char *site);
GYRE_API bool gyre_compare_and_swap_word(void *field, uintptr_t expected, uintptr_t value,
                                         gyre_field_kind kind, const char *site);
GYRE_API uintptr_t gyre_read_weak_slow(const void *field);

// The record step. The ring takes the field's address, from which the fault handler both finds the
// reference and heals the field. The result may be tainted.
GYRE_INLINE uintptr_t gyre_record_word(const void *field) {
  gyre_context *context = gyre_get_context();
  context->ring_cursor = gyre_port_log(context->ring_cursor, field);
  // No fence: what is read through the result depends on it, and every port orders such loads.
  return *(const volatile gyre_word *)field;
}

GYRE_INLINE uintptr_t gyre_read_weak_word(const void *field) {
  uintptr_t word = gyre_record_word(field);
  // If marking ended after the first load and the object was dead, the second load differs.
  if (GYRE_UNLIKELY(gyre_get_context()->logs_weak_reads ||
                    word != *(const volatile gyre_word *)field)) {
    return gyre_read_weak_slow(field);
  }
  return word;
}

GYRE_INLINE void *gyre_use_word(uintptr_t word) {
  return word ? gyre_port_use((void *)word) : NULL;
}

GYRE_INLINE uintptr_t gyre_read_word(const void *field, gyre_field_kind kind) {
  return kind == GYRE_KIND_WEAK ? gyre_read_weak_word(field) : gyre_record_word(field);
}

// Stores NULL or an old object in a strong field of an old object, whose side byte is `side`,
// unless a policy wants to see that. Returns whether it did.
GYRE_INLINE bool gyre_store_among_old(gyre_context *context, void *field, uintptr_t value,
                                      unsigned side) {
  if (GYRE_UNLIKELY(!(side & GYRE_SIDE_DECLARED) ||
                    !(side >> ((uintptr_t)field / 4 & 2) & GYRE_KIND_STRONG))) {
    return false;
  }
  // The heap's first granule stands for NULL, and a misaligned offset rotates out of the window.
  uintptr_t offset = (value - context->window_base) & -(uintptr_t)(value != 0);
  uintptr_t granule = offset >> GYRE_GRANULE_SHIFT | offset << (64 - GYRE_GRANULE_SHIFT);
  uint32_t holds = context->holds;
  context->holds = holds + 1;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (GYRE_UNLIKELY(granule >= context->old_granules ||
                    (context->sides[granule] & (GYRE_SIDE_START | GYRE_SIDE_LOCAL)) !=
                        GYRE_SIDE_START)) {
    context->holds = holds;  // The slow path answers a handshake that has waited.
    return false;
  }
  __atomic_store_n((volatile gyre_word *)field, value, __ATOMIC_RELEASE);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  context->holds = holds;
  if (GYRE_UNLIKELY(context->attention)) gyre_attend();
  return true;
}

// A handshake between the test and the store is harmless: it finds both the object and the value
// in registers, and promotes them together.
GYRE_INLINE void gyre_store_word(void *field, uintptr_t value, gyre_field_kind kind,
                                 const char *site) {
  gyre_context *context = gyre_get_context();
  uintptr_t at = (uintptr_t)field;
  if (kind != GYRE_KIND_WEAK && GYRE_LIKELY(at - context->window_base < context->window_size)) {
    unsigned side = *(volatile uint8_t *)(context->side_bias + (at >> GYRE_GRANULE_SHIFT));
    if (GYRE_LIKELY(side & GYRE_SIDE_QUIET)) {
      // Release, because some plans let another thread load the value at once.
      __atomic_store_n((volatile gyre_word *)field, value, __ATOMIC_RELEASE);
      return;
    }
    if (kind == GYRE_KIND_STRONG && gyre_store_among_old(context, field, value, side)) return;
  }
  gyre_store_slow(field, value, kind, site);
}

GYRE_END_DECLARATIONS

#endif  // GYRE_BARRIER_H_
