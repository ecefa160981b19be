#include "core/local/promote.h"

#define LOCAL_START (GYRE_SIDE_LOCAL | GYRE_SIDE_START)

GYRE_INLINE void clear_local(uintptr_t granule, uint8_t side) {
  STORE_RELAXED(side_of(granule), side & ~GYRE_SIDE_ALL_QUIET);
}

// Until the marker has seen a thread's stack, what the thread publishes stays unmarked, and is
// traced from the value that its barrier shades. After that, all that the thread can reach is sure
// to be marked, so its new objects need only a mark of their own.
gyre_promotion gyre_begin_promotion(gyre_thread *thread, void *worklist, bool any_owner) {
  FENCE_RELEASE();  // Whoever sees a side byte that is not local must see the object too.
  return (gyre_promotion){.thread = thread,
                          .any_owner = any_owner,
                          .marks = thread->conditions & ONCE_SCANNED,
                          .observed = policies_of(thread)->published[0],
                          .top = worklist,
                          .bottom = worklist};
}

// An object stops being local as it goes on the worklist, so it goes there once.
GYRE_INLINE void claim(gyre_promotion *self, uintptr_t object, uint8_t side) {
  clear_local(object, side);
  *self->top++ = object;
}

static NOINLINE uintptr_t find_local(const gyre_thread *owner, uintptr_t address) {
  uintptr_t object = gyre_find_object(address);
  bool found = object && is_local(object);
  return found && (!owner || LOAD_RELAXED(&block_of(object)->owner) == owner) ? object : 0;
}

GYRE_INLINE void promote_address(gyre_promotion *self, uintptr_t address) {
  uintptr_t object = find_local(self->any_owner ? NULL : self->thread, address);
  if (object) claim(self, object, side_at(object));
}

void gyre_promote_address(void *promotion, uintptr_t address) {
  promote_address(promotion, address);
}

GYRE_INLINE void promote_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  uintptr_t address = address_in(LOAD_RELAXED(slot), kind);
  if (!address) return;
  uint8_t side = side_at(address);
  if (LIKELY((side & LOCAL_START) == LOCAL_START && kind != SLOT_AMBIGUOUS)) {
    claim(state, align_down(address, GRANULE), side);
  } else if (UNLIKELY((side & LOCAL_START) != GYRE_SIDE_START)) {
    promote_address(state, address);
  }
}

void gyre_promote_slot(void *promotion, gyre_word *slot, gyre_slot_kind kind) {
  promote_slot(promotion, slot, kind);
}

static void promote_and_observe(void *state, gyre_word *address, gyre_slot_kind kind) {
  gyre_promotion *self = state;
  promote_slot(self, address, kind);
  if (!self->observed) return;
  gyre_slot slot = {address, kind, side_at(self->traced ? self->traced : (uintptr_t)address),
                    self->traced};
  apply(policies_of(self->thread)->published, self->thread, &slot, LOAD_RELAXED(address));
}

static void hand_over_large(gyre_thread *thread, gyre_block *head) {
  if (thread->conditions & ONCE_SCANNED) set_bit(BITMAP_MARKS, block_start(head));
  head->epoch = thread->epoch;
  STORE_RELAXED(&head->owner, NULL);
  flag_block(&block_chunk(head)->large, head);
}

void gyre_make_large_global(gyre_thread *thread, gyre_block *head) {
  uint8_t *side = side_of(block_start(head));
  if (gyre_heap.local_bit) STORE_RELEASE(side, *side & ~GYRE_SIDE_ALL_QUIET);
  hand_over_large(thread, head);
  thread->nursery.promoted += head->large_bytes;
}

// Promotes an object's granules from `from` on.
static NOINLINE void promote_rest(gyre_promotion *self, uintptr_t object, uintptr_t from) {
  size_t size = gyre_object_size(object);
  uintptr_t end = object + gyre_described_size(object), at = from;
  for (; at + 8 * GRANULE <= end; at += 8 * GRANULE) {
    uint64_t sides = side_word_at(at) & ~(GYRE_SIDE_ALL_QUIET * EACH_BYTE);
    memcpy(side_of(at), &sides, sizeof sides);
  }
  for (; at < end; at += GRANULE) clear_local(at, side_at(at));
  self->traced = has_shape(side_at(object), SIDE_TRACED) ? object : 0;
  visit_range(from, self->traced ? object + GRANULE : end, 0, promote_and_observe, self);
  self->bytes += size;
  if (is_large(object)) {
    gyre_block *head = block_of(object), **link = &head->owner->nursery.large;
    while (*link != head) link = &(*link)->next;
    *link = head->next;
    hand_over_large(self->thread, head);
  } else if (self->marks) {
    mark_granules(&self->pending, object, size / GRANULE);
  }
}

size_t gyre_finish_promotion(gyre_promotion *shared) {
  gyre_promotion self = *shared;  // A copy that the compiler can keep in registers.
  while (self.top > self.bottom) {
    uintptr_t object = *--self.top, at = object;
    uint8_t side = side_at(at);
    while (LIKELY(!self.observed && at - object < SHORT_GRANULES * GRANULE &&
                  visit_simple_granule(at, side, promote_slot, &self))) {
      at += GRANULE;
      side = side_at(at);
      if (!continues_object(side)) {
        if (self.marks) mark_granules(&self.pending, object, (at - object) / GRANULE);
        self.bytes += at - object;
        at = 0;
        break;
      }
      clear_local(at, side);
    }
    if (UNLIKELY(at)) {
      *shared = self;
      promote_rest(shared, object, at);
      self = *shared;
    }
  }
  flush_marks(&self.pending);
  return self.bytes;
}

void gyre_publish(gyre_thread *thread, uintptr_t address) {
  gyre_promotion promotion = gyre_begin_promotion(thread, thread->nursery.worklist.items, false);
  uint8_t side = side_at(address);
  if (LIKELY((side & LOCAL_START) == LOCAL_START)) {
    claim(&promotion, align_down(address, GRANULE), side);
  } else {
    promote_address(&promotion, address);
  }
  thread->nursery.promoted += gyre_finish_promotion(&promotion);
}
