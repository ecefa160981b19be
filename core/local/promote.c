#include "core/local/promote.h"

#include "core/mark/weak.h"

#define LOCAL_START (GYRE_SIDE_LOCAL | GYRE_SIDE_START)

GYRE_INLINE void clear_local(uint8_t *side, uint8_t old) {
  STORE_RELAXED(side, old & ~GYRE_SIDE_ALL_QUIET);
}

// Until the marker has seen a thread's stack, what the thread publishes stays unmarked, and is
// traced from the value that its barrier shades. After that, all that the thread can reach is sure
// to be marked, so its new objects need only a mark of their own.
gyre_promotion gyre_begin_promotion(gyre_thread *thread, void *worklist, bool any_owner) {
  FENCE_RELEASE();  // Whoever sees a side byte that is not local must see the object too.
  bool marks = thread->conditions & ONCE_SCANNED;
  return (gyre_promotion){.thread = thread,
                          .any_owner = any_owner,
                          .marks = marks,
                          .marks_first = marks && gyre_may_be_clearing(),
                          .observed = policies_of(thread)->published[0],
                          .top = worklist,
                          .bottom = worklist};
}

// A weak slot that was written plainly can refer to a local object, and would be cleared if that
// were for a moment neither local nor marked.
GYRE_INLINE void claim(const gyre_promotion *self, uintptr_t object) {
  if (UNLIKELY(self->marks_first)) {
    set_bit(BITMAP_MARKS, object);
    FENCE_RELEASE();
  }
  clear_local(side_of(object), side_at(object));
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
  claim(self, object);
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
  uintptr_t target = self->marks_first ? address_in(LOAD_RELAXED(address), kind) : 0;
  if (target) gyre_promote_address(self, target);
  gyre_promote_slot(self, address, kind);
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
  for (; at < end; at += GRANULE) clear_local(side_of(at), side_at(at));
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

// Returns the granules of a short and simple object; or 0, with `*done` at the first that is not.
GYRE_INLINE size_t promote_short_object(cursor *at, uintptr_t object, size_t *done) {
  uint8_t *sides = side_address_in_view(&at->heap, object), side = *sides;
  for (*done = 0; LIKELY(*done < SHORT_GRANULES);) {
    if (UNLIKELY(!visit_simple_granule(object + *done * GRANULE, side, claim_slot, at))) break;
    side = sides[++*done];
    if (!continues_object(side)) return *done;
    clear_local(sides + *done, side);
  }
  return 0;
}

GYRE_INLINE size_t promote_all(gyre_promotion *self, bool marks) {
  cursor at = {self->top, view_heap(), self};
  gyre_pending_marks pending = {0};
  size_t total = 0, done;
  for (const uintptr_t *bottom = self->bottom; at.top > bottom;) {
    uintptr_t object = *--at.top;
    size_t granules = promote_short_object(&at, object, &done);
    if (UNLIKELY(!granules)) {
      self->top = at.top;
      promote_rest(self, object, object + done * GRANULE);
      at.top = self->top;
    } else if (marks) {
      mark_granules(&pending, object, granules);
    }
    total += granules;
  }
  if (marks) flush_marks(&pending);
  return total * GRANULE;
}

GYRE_INLINE size_t finish(gyre_promotion *self) {
  while (UNLIKELY(self->observed || self->marks_first) && self->top > self->bottom) {
    uintptr_t object = *--self->top;
    promote_rest(self, object, object);
  }
  size_t short_bytes = self->marks ? promote_all(self, true) : promote_all(self, false);
  flush_marks(&self->pending);
  return self->bytes + short_bytes;
}

size_t gyre_finish_promotion(gyre_promotion *promotion) { return finish(promotion); }

static NOINLINE void publish_graph(gyre_thread *thread, uintptr_t object) {
  gyre_promotion promotion = gyre_begin_promotion(thread, thread->nursery.worklist.items, false);
  claim(&promotion, object);
  *promotion.top++ = object;
  thread->nursery.promoted += finish(&promotion);
}

GYRE_INLINE void find_local_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  uintptr_t address = address_in(LOAD_RELAXED(slot), kind);
  if (address && (side_at(address) & LOCAL_START) != GYRE_SIDE_START) *(bool *)state = true;
}

// An object is often published as soon as it is made, when it leads to no other local one.
void gyre_publish(gyre_thread *thread, uintptr_t object) {
  uint8_t *sides = side_of(object);
  bool leads_on = policies_of(thread)->published[0];
  size_t granules = 0;
  do {
    if (leads_on || granules == SHORT_GRANULES ||
        !visit_simple_granule(object + granules * GRANULE, sides[granules], find_local_slot,
                              &leads_on) ||
        leads_on) {
      publish_graph(thread, object);
      return;
    }
  } while (continues_object(sides[++granules]));
  if (thread->conditions & ONCE_SCANNED) mark_now(object, granules);  // First, as in `claim`.
  FENCE_RELEASE();
  for (size_t i = 0; i < granules; i++) clear_local(sides + i, sides[i]);
  thread->nursery.promoted += granules * GRANULE;
}
