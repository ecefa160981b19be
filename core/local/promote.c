#include "core/local/promote.h"

#include "core/local/wholesale.h"

constexpr uint8_t LOCAL_START = GYRE_SIDE_LOCAL | GYRE_SIDE_START;

GYRE_INLINE void clear_local(uint8_t *side, uint8_t old) {
  STORE_RELAXED(side, old & ~GYRE_SIDE_ALL_QUIET);
}

// Until the marker has seen a thread's stack, what the thread publishes stays unmarked, and is
// traced from the value that its barrier shades. After that, it is marked already.
gyre_promotion gyre_begin_promotion(gyre_thread *thread, void *worklist, bool any_owner) {
  FENCE_RELEASE();  // Whoever sees a side byte that is not local must see the object and its mark.
  return (gyre_promotion){.thread = thread,
                          .any_owner = any_owner,
                          .observed = policies_of(thread)->published[0],
                          .top = worklist,
                          .bottom = worklist};
}

// What the inner loop keeps in registers.
typedef struct {
  uintptr_t *top;
  gyre_heap_view heap;
  const gyre_promotion *promotion;
} cursor;

// An object stops being local as it goes on the worklist, so it goes there once.
static NOINLINE uintptr_t *claim_object_at(const gyre_promotion *self, uintptr_t *top,
                                           uintptr_t address) {
  uintptr_t object = gyre_find_object(address);
  if (!object || !is_local(object)) return top;
  if (!self->any_owner && LOAD_RELAXED(&block_of(object)->owner) != self->thread) return top;
  clear_local(side_of(object), side_at(object));
  *top = object;
  return top + 1;
}

void gyre_promote_address(void *promotion, uintptr_t address) {
  gyre_promotion *self = promotion;
  self->top = claim_object_at(self, self->top, address);
}

GYRE_INLINE READS_ANY_MEMORY void claim_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  cursor *at = state;
  uintptr_t address = LOAD_RELAXED(slot);
  if (!decode_in_view(&at->heap, &address, kind)) return;
  uint8_t *place = side_address_in_view(&at->heap, address), side = LOAD_RELAXED(place);
  if (LIKELY((side & LOCAL_START) == LOCAL_START && kind != SLOT_AMBIGUOUS)) {
    clear_local(place, side);
    *at->top++ = align_down(address, GRANULE);
  } else if (UNLIKELY((side & LOCAL_START) != GYRE_SIDE_START)) {
    at->top = claim_object_at(at->promotion, at->top, address);
  }
}

READS_ANY_MEMORY void gyre_promote_slot(void *promotion, gyre_word *slot, gyre_slot_kind kind) {
  gyre_promotion *self = promotion;
  cursor at = {self->top, view_heap(), self};
  claim_slot(&at, slot, kind);
  self->top = at.top;
}

static void promote_and_observe(void *state, gyre_word *address, gyre_slot_kind kind) {
  gyre_promotion *self = state;
  gyre_promote_slot(self, address, kind);
  if (!self->observed) return;
  gyre_slot slot = {address, kind, side_at(self->traced ? self->traced : (uintptr_t)address),
                    self->traced};
  apply(policies_of(self->thread)->published, self->thread, &slot, LOAD_RELAXED(address));
}

static void hand_over_large(gyre_thread *thread, gyre_block *head) {
  head->epoch = thread->epoch;
  STORE_RELAXED(&head->owner, nullptr);
  flag_block(&block_chunk(head)->large, head);
}

void gyre_make_large_global(gyre_thread *thread, gyre_block *head) {
  uint8_t *side = side_of(block_start(head));
  if (gyre_heap.local_bit) STORE_RELEASE(side, *side & ~GYRE_SIDE_ALL_QUIET);
  hand_over_large(thread, head);
  thread->nursery.promoted += head->large_bytes;
}

static NOINLINE void promote_any_object(gyre_promotion *self, uintptr_t object) {
  uintptr_t end = object + gyre_described_size(object), at = object;
  for (; at + 8 * GRANULE <= end; at += 8 * GRANULE) {
    *(eight_bytes *)side_of(at) = side_word_at(at) & ~(GYRE_SIDE_ALL_QUIET * EACH_BYTE);
  }
  for (; at < end; at += GRANULE) clear_local(side_of(at), side_at(at));
  self->traced = has_shape(side_at(object), SIDE_TRACED) ? object : 0;
  if (self->traced || self->observed) {
    visit_range(object, self->traced ? object + GRANULE : end, 0, promote_and_observe, self);
  } else {
    cursor claims = {self->top, view_heap(), self};
    visit_range(object, end, 0, claim_slot, &claims);
    self->top = claims.top;
  }
  self->bytes += gyre_object_size(object);
  if (is_large(object)) {
    gyre_block *head = block_of(object), **link = &head->owner->nursery.large;
    while (*link != head) link = &(*link)->next;
    *link = head->next;
    hand_over_large(self->thread, head);
  }
}

// Promotes an object that has been claimed, and then those on the worklist.
GYRE_INLINE size_t finish(gyre_promotion *self, uintptr_t object) {
  cursor at = {self->top, view_heap(), self};
  const bool observed = self->observed;
  size_t total = 0;
  for (const uintptr_t *bottom = self->bottom;; object = *--at.top) {
    size_t granules = UNLIKELY(observed)
                          ? 0
                          : visit_simple_object(&at.heap, object, side_in_view(&at.heap, object),
                                                GYRE_SIDE_ALL_QUIET, claim_slot, &at);
    total += granules;
    if (UNLIKELY(!granules)) {
      self->top = at.top;
      promote_any_object(self, object);
      at.top = self->top;
    }
    if (at.top == bottom) return self->bytes + total * GRANULE;
  }
}

size_t gyre_finish_promotion(gyre_promotion *promotion) {
  return promotion->top > promotion->bottom ? finish(promotion, *--promotion->top) : 0;
}

static NOINLINE void publish_graph(gyre_thread *thread, uintptr_t object) {
  gyre_promotion promotion = gyre_begin_promotion(thread, thread->nursery.worklist.items, false);
  clear_local(side_of(object), side_at(object));
  thread->nursery.promoted += finish(&promotion, object);
}

// An object is often published as soon as it is made, and many are one granule with no references.
void gyre_publish(gyre_thread *thread, uintptr_t object) {
  if (UNLIKELY(LOAD_RELAXED(&block_of(object)->owner) != thread)) {
    gyre_warn_unpublished(thread, object, "tried to publish");
    return;
  }
  uint8_t *sides = side_of(object), side = *sides;
  const gyre_word *words = (const gyre_word *)object;
  bool refers = side & GYRE_SIDE_KINDS && (!(side & GYRE_SIDE_DECLARED) || words[0] | words[1]);
  if (refers || continues_object(LOAD_RELAXED(sides + 1))) {
    promotes_wholesale(thread) ? gyre_promote_wholesale(thread) : publish_graph(thread, object);
    return;
  }
  FENCE_RELEASE();
  clear_local(sides, side);
  thread->nursery.promoted += GRANULE;
}
