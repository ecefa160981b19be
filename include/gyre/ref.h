// The two-step load and tagged values, for language runtimes.

#ifndef GYRE_REF_H_
#define GYRE_REF_H_

#include <gyre/barrier.h>
#include <gyre/field.h>

GYRE_BEGIN_DECLARATIONS

// What a field held. It may name an object by an address that the object has left, so `bits` may
// be tested for zero or for a tag, and an immediate may be decoded, but an address comes only from
// gyre_use. In a register, a local variable or a thread-local it keeps its object alive.
typedef struct gyre_ref {
  uintptr_t bits;
} gyre_ref;

// Which words of tagged fields are references: those with (word & tag_mask) == reference_tag. The
// object is then at word & address_mask. All other words are immediates, and are never rewritten.
typedef struct gyre_tagging {
  uintptr_t tag_mask, reference_tag, address_mask;
} gyre_tagging;

GYRE_INLINE gyre_ref gyre_ref_from_bits(uintptr_t bits) {
  gyre_ref ref = {bits};
  return ref;
}

// A reference to the start of an object, with `tag` in the bits that are not the address.
GYRE_INLINE gyre_ref gyre_ref_to(const void *object, uintptr_t tag) {
  return gyre_ref_from_bits((uintptr_t)object | tag);
}

// The use step: an ordinary pointer to the object, which must not be NULL or an immediate. If the
// object has moved, `*ref` is brought up to date, so that it costs one fault at most.
GYRE_INLINE void *gyre_use(gyre_ref *ref, uintptr_t address_mask) {
  uintptr_t bits = ref->bits;
  void *object = gyre_port_use((void *)(bits & address_mask));
  // A mask may be compiled as two shifts, and between them only `bits` shows the object.
  __asm__ __volatile__("" : : "r"(bits));
  ref->bits = (uintptr_t)object | (bits & ~address_mask);
  return object;
}

GYRE_API extern volatile uint32_t gyre_old_addresses_in_use;
GYRE_API bool gyre_same_slow(gyre_ref a, gyre_ref b);

// Whether two values are the same immediate, or the same object with the same tag. The tagging
// says which they are; if it takes untagged pointers for immediates, compare those after gyre_use.
GYRE_INLINE bool gyre_same(gyre_ref a, gyre_ref b) {
  return a.bits == b.bits || (GYRE_UNLIKELY(gyre_old_addresses_in_use) && gyre_same_slow(a, b));
}

// Says that the code in [begin, end) may load and store through a recorded reference with no use
// step, at the reference plus a constant. Gyre patches the base register there.
GYRE_API void gyre_add_code(const void *begin, const void *end);
GYRE_API void gyre_remove_code(const void *begin);

GYRE_END_DECLARATIONS

// These work on every kind of field.
#define GYRE_RECORD(field) gyre_ref_from_bits(gyre_read_word(&(field), GYRE_KIND_OF_(field)))

#define GYRE_STORE_REF(field, ref) GYRE_WITH_REF_(gyre_store_word, field, ref, GYRE_SITE_(#field))
#define GYRE_EXCHANGE_REF(field, ref) \
  gyre_ref_from_bits(GYRE_WITH_REF_(gyre_exchange_word, field, ref, GYRE_SITE_(#field)))
#define GYRE_WITH_REF_(operation, field, ref, site)                    \
  __extension__({                                                      \
    gyre_ref GYRE_VALUE_ = (ref);                                      \
    operation(&(field), GYRE_VALUE_.bits, GYRE_KIND_OF_(field), site); \
  })

#define GYRE_COMPARE_AND_SWAP_REF(field, expected, ref)                                          \
  __extension__({                                                                                \
    gyre_ref GYRE_OLD_ = (expected), GYRE_VALUE_ = (ref);                                        \
    gyre_compare_and_swap_word(&(field), GYRE_OLD_.bits, GYRE_VALUE_.bits, GYRE_KIND_OF_(field), \
                               GYRE_SITE_(#field));                                              \
  })

#endif  // GYRE_REF_H_
