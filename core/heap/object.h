// Reading objects from their side bytes: where they start and end, and which words are references.
// A handler may call all of it.
//
// A used granule's side byte is never 0, and continues an object unless it has START. Of a large
// object without references, only the first LARGE_PREFIX granules have side bytes.

#ifndef GYRE_CORE_HEAP_OBJECT_H_
#define GYRE_CORE_HEAP_OBJECT_H_

#include "core/base/settings.h"
#include "core/heap/heap.h"

constexpr size_t LARGE_PREFIX = 16;
constexpr uint64_t EACH_BYTE = UINT64_MAX / 0xff;

// In place of two kinds, in a side byte without DECLARED.
enum { SIDE_AMBIGUOUS = 1, SIDE_TRACED, SIDE_EPHEMERON };

// What the collector makes of a word. The first four are gyre_field_kind's.
typedef enum {
  SLOT_DATA,
  SLOT_STRONG,
  SLOT_TAGGED,
  SLOT_WEAK,
  SLOT_AMBIGUOUS,  // May be anything; pins, and is never rewritten.
  SLOT_KEY,        // An ephemeron's first word.
  SLOT_VALUE,      // And its second.
} gyre_slot_kind;

typedef void gyre_slot_fn(void *state, gyre_word *slot, gyre_slot_kind kind);

struct gyre_visitor {
  gyre_slot_fn *visit;
  void *state;
};

// The last granule of a traced object.
typedef struct {
  const gyre_traced_type *type;
  uint32_t busy;  // Held around its callback, and from "before" to "after" an object write.
} gyre_trailer;

GYRE_INLINE bool continues_object(uint8_t side) { return side && !(side & GYRE_SIDE_START); }
GYRE_INLINE bool has_shape(uint8_t side, int shape) {
  return (side & (GYRE_SIDE_DECLARED | GYRE_SIDE_KINDS)) == shape;
}
GYRE_INLINE bool is_local(uintptr_t object) { return side_at(object) & gyre_heap.local_bit; }
GYRE_INLINE bool is_large(uintptr_t object) { return block_of(object)->kind == BLOCK_LARGE; }
GYRE_INLINE bool is_marked(uintptr_t object) { return test_bit(BITMAP_MARKS, object); }

// Of the local object that holds an address. A large one's is in its first block only.
GYRE_INLINE struct gyre_thread *owner_at(uintptr_t address) {
  const gyre_block *block = block_of(address);
  if (LOAD_ACQUIRE(&block->kind) == BLOCK_LARGE_TAIL) block = LOAD_RELAXED(&block->head);
  return LOAD_RELAXED(&block->owner);
}

typedef volatile uint64_t __attribute__((may_alias, aligned(1))) eight_bytes;

// The first is in the low bits. Another thread may be changing some of them, such as those of the
// next block. If it were forced inline, ThreadSanitizer would check it.
[[gnu::no_sanitize("thread")]] static inline uint64_t load_eight_bytes(const uint8_t *first) {
  return *(const eight_bytes *)first;
}

GYRE_INLINE uint64_t side_word_at(uintptr_t address) { return load_eight_bytes(side_of(address)); }

// Sixteen, aligned, for the holder of their block.
typedef int8_t __attribute__((vector_size(16), may_alias)) side_vector;

// The top bit of each byte that is not 0.
GYRE_INLINE uint64_t nonzero_bytes(uint64_t word) {
  return (((word & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE) | word) & 0x80 * EACH_BYTE;
}

// The top bit of each side byte that does not continue an object.
GYRE_INLINE uint64_t boundaries(uint64_t sides) {
  return (~nonzero_bytes(sides) | sides * (0x80 / GYRE_SIDE_START)) & 0x80 * EACH_BYTE;
}

// The heap's bounds as a loop keeps them: in registers, where its stores cannot change them.
typedef struct {
  uintptr_t base, size, side_bias;
} gyre_heap_view;

GYRE_INLINE gyre_heap_view view_heap(void) {
  size_t size = heap_size();
  return (gyre_heap_view){gyre_heap.base, size, gyre_heap.side_bias};
}

GYRE_INLINE uint8_t *side_address_in_view(const gyre_heap_view *heap, uintptr_t address) {
  return (uint8_t *)(heap->side_bias + address / GRANULE);
}
GYRE_INLINE uint8_t side_in_view(const gyre_heap_view *heap, uintptr_t address) {
  return LOAD_RELAXED(side_address_in_view(heap, address));
}

// Turns a word of this kind into the heap address that it refers to, or returns false.
GYRE_INLINE bool decode_in_view(const gyre_heap_view *heap, uintptr_t *word, gyre_slot_kind kind) {
  if (kind != SLOT_TAGGED && *word - heap->base < heap->size) return true;
  if (kind != SLOT_TAGGED && kind != SLOT_AMBIGUOUS) return false;
  // The range first: most ambiguous words fail there, whereas their low bits are anything.
  const gyre_tagging *tagging = &gyre_settings.tagging;
  uintptr_t tag = *word & tagging->tag_mask;
  *word &= tagging->address_mask;
  if (*word - heap->base >= heap->size) return false;
  return tag == tagging->reference_tag;
}

// That address, which may be an old one; or 0.
GYRE_INLINE uintptr_t address_in(uintptr_t word, gyre_slot_kind kind) {
  gyre_heap_view heap = view_heap();
  return decode_in_view(&heap, &word, kind) ? word : 0;
}

// The start of the object that holds a heap address, or 0. Other threads may be allocating and
// freeing their local objects meanwhile, so the answer is lasting only if it is global or ours.
uintptr_t gyre_find_object(uintptr_t address);

size_t gyre_object_size(uintptr_t object);

// How much of an object has side bytes.
size_t gyre_described_size(uintptr_t object);

// The kind of the word at a heap address. Words of traced objects read as data.
GYRE_INLINE gyre_slot_kind kind_in_side(uint8_t side, uintptr_t address) {
  bool second = address & sizeof(gyre_word);
  if (LIKELY(side & GYRE_SIDE_DECLARED)) return (gyre_slot_kind)(side >> (second ? 2 : 0) & 3);
  if (has_shape(side, SIDE_AMBIGUOUS)) return SLOT_AMBIGUOUS;
  return !has_shape(side, SIDE_EPHEMERON) ? SLOT_DATA : second ? SLOT_VALUE : SLOT_KEY;
}

gyre_trailer *gyre_trailer_of(uintptr_t object);
void gyre_lock_traced(uintptr_t object);
void gyre_unlock_traced(uintptr_t object);

// Runs a traced object's callback: the first with its lock held, the second taking it.
void gyre_trace_locked(uintptr_t object, gyre_slot_fn *visit, void *state);
void gyre_trace(uintptr_t object, gyre_slot_fn *visit, void *state);

// Calls `visit` on the references of one granule and returns true, unless it has a weak slot or is
// part of a traced object. With a constant `visit`, this becomes straight code.
GYRE_INLINE bool visit_simple_granule(uintptr_t granule, uint8_t side, gyre_slot_fn *visit,
                                      void *state) {
  enum { STRONG_BITS = 0x5, TAGGED_BITS = 0xa, FIRST_WORD = 0x3, SECOND_WORD = 0xc };
  gyre_word *words = (gyre_word *)granule;
  if (LIKELY((side & (GYRE_SIDE_DECLARED | TAGGED_BITS)) == GYRE_SIDE_DECLARED)) {
    if (side & SECOND_WORD) visit(state, words + 1, SLOT_STRONG);
    if (side & FIRST_WORD) visit(state, words, SLOT_STRONG);
  } else if (side & GYRE_SIDE_DECLARED && !(side & side >> 1 & STRONG_BITS)) {
    if (side & SECOND_WORD) visit(state, words + 1, side & 0x4 ? SLOT_STRONG : SLOT_TAGGED);
    if (side & FIRST_WORD) visit(state, words, side & 0x1 ? SLOT_STRONG : SLOT_TAGGED);
  } else if (has_shape(side, SIDE_AMBIGUOUS)) {
    visit(state, words + 1, SLOT_AMBIGUOUS);
    visit(state, words, SLOT_AMBIGUOUS);
  } else {
    return false;
  }
  return true;
}

enum { BYTEWISE_GRANULES = 3, MAX_SIMPLE_GRANULES = 64 };

// The same for a whole object, whose first side byte is `side`, and returns its granules. It takes
// the `cleared` bits out of the other side bytes, for which the caller must hold the block. Returns
// 0, perhaps with part of the work done, for an object that is not simple, may be large, or has
// references beyond its first MAX_SIMPLE_GRANULES.
GYRE_INLINE size_t visit_simple_object(const gyre_heap_view *heap, uintptr_t object, uint8_t side,
                                       uint8_t cleared, gyre_slot_fn *visit, void *state) {
  uint8_t *sides = side_address_in_view(heap, object);
  size_t granules = 0;
  for (;;) {
    if (UNLIKELY(!visit_simple_granule(object + granules * GRANULE, side, visit, state))) return 0;
    side = LOAD_RELAXED(&sides[++granules]);
    if (!continues_object(side)) return granules;
    if (granules == BYTEWISE_GRANULES) break;
    if (cleared) STORE_RELAXED(&sides[granules], side & ~cleared);
  }
  if (UNLIKELY(object % BLOCK_SIZE == 0)) return 0;  // It may be large.
  // Longer objects vary in size, and a branch on each granule would be mispredicted.
  for (;; granules += 8) {
    uintptr_t first = object + granules * GRANULE;
    if (cleared && UNLIKELY(first % BLOCK_SIZE > BLOCK_SIZE - 8 * GRANULE)) break;
    uint64_t eight = load_eight_bytes(&sides[granules]), ends = boundaries(eight);
    uint64_t own = ((ends & -ends) >> 7) - 1;
    uint64_t kinds = eight & own & GYRE_SIDE_KINDS * EACH_BYTE;
    if (UNLIKELY(granules + 8 > MAX_SIMPLE_GRANULES) && kinds) break;
    if (cleared && own) *(eight_bytes *)&sides[granules] = eight & ~(own & cleared * EACH_BYTE);
    FOR_EACH_BIT(bit, nonzero_bytes(kinds)) {
      if (UNLIKELY(
              !visit_simple_granule(first + bit / 8 * GRANULE, eight >> (bit - 7), visit, state)))
        return 0;
    }
    if (ends) return granules + lowest_bit(ends) / 8;
  }
  return 0;
}

// As visit_simple_granule, for any granule. A traced object's references count as its first
// granule's.
GYRE_INLINE void visit_granule(uintptr_t granule, uint8_t side, gyre_slot_fn *visit, void *state) {
  if (LIKELY(visit_simple_granule(granule, side, visit, state))) return;
  if (has_shape(side, SIDE_TRACED) && side & GYRE_SIDE_START) gyre_trace(granule, visit, state);
  for (uintptr_t at = granule; at < granule + GRANULE; at += sizeof(gyre_word)) {
    gyre_slot_kind kind = kind_in_side(side, at);
    if (kind) visit(state, (gyre_word *)at, kind);
  }
}

// Calls `visit` on the references in a range of granules, apart from those whose side byte has a
// bit of `skipped`.
GYRE_INLINE void visit_range(uintptr_t begin, uintptr_t end, uint8_t skipped, gyre_slot_fn *visit,
                             void *state) {
  for (uintptr_t at = begin; at < end; at += GRANULE) {
    uint8_t side = side_at(at);
    if (side & GYRE_SIDE_KINDS) {
      if (!(side & skipped)) visit_granule(at, side, visit, state);
    } else if (!(side_word_at(at) & GYRE_SIDE_KINDS * EACH_BYTE)) {
      at += 7 * GRANULE;
    }
  }
}

// The same, not inlined, for a whole object.
void gyre_visit_object(uintptr_t object, gyre_slot_fn *visit, void *state);

// Calls `visit` on each range of the heap that may hold global objects. For the collector, between
// one sweep and the next.
void gyre_visit_global_ranges(void (*visit)(void *state, uintptr_t begin, uintptr_t end),
                              void *state);

#endif  // GYRE_CORE_HEAP_OBJECT_H_
