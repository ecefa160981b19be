#include "core/heap/object.h"

#include <sched.h>

#include "core/base/report.h"

static uintptr_t find_small(uintptr_t address) {
  uintptr_t at = align_down(address, GRANULE), first = align_down(address, BLOCK_SIZE);
  while (at - first >= 8 * GRANULE && !boundaries(side_word_at(at - 7 * GRANULE)))
    at -= 8 * GRANULE;
  while (at > first && continues_object(side_at(at))) at -= GRANULE;
  return side_at(at) & GYRE_SIDE_START ? at : 0;
}

static uintptr_t find_large(const gyre_block *head, uintptr_t address) {
  uintptr_t object = block_start(head);
  // Acquire pairs with the store that made the object global, after which its block is settled.
  if (!(LOAD_ACQUIRE(side_of(object)) & GYRE_SIDE_START)) return 0;
  return LOAD_RELAXED(&head->kind) == BLOCK_LARGE &&
                 address - object < LOAD_RELAXED(&head->large_bytes)
             ? object
             : 0;
}

uintptr_t gyre_find_object(uintptr_t address) {
  const gyre_block *block = block_of(address);
  switch (LOAD_ACQUIRE(&block->kind)) {
    case BLOCK_SMALL:
      return find_small(address);
    case BLOCK_LARGE:
      return find_large(block, address);
    case BLOCK_LARGE_TAIL:
      return find_large(LOAD_RELAXED(&block->head), address);
    default:
      return 0;
  }
}

size_t gyre_object_size(uintptr_t object) {
  if (is_large(object)) return block_of(object)->large_bytes;
  for (uintptr_t at = object + GRANULE;; at += 8 * GRANULE) {
    uint64_t ends = boundaries(side_word_at(at));
    if (ends) return at + lowest_bit(ends) / 8 * GRANULE - object;
  }
}

size_t gyre_described_size(uintptr_t object) {
  bool prefix_only = is_large(object) && !side_at(object + LARGE_PREFIX * GRANULE);
  return prefix_only ? LARGE_PREFIX * GRANULE : gyre_object_size(object);
}

void gyre_visit_object(uintptr_t object, gyre_slot_fn *visit, void *state) {
  visit_range(object, object + gyre_described_size(object), 0, visit, state);
}

gyre_trailer *gyre_trailer_of(uintptr_t object) {
  return (gyre_trailer *)(object + gyre_object_size(object) - GRANULE);
}

void gyre_lock_traced(uintptr_t object) {
  for (uint32_t *busy = &gyre_trailer_of(object)->busy; EXCHANGE(busy, 1);) sched_yield();
}

void gyre_unlock_traced(uintptr_t object) { STORE_RELEASE(&gyre_trailer_of(object)->busy, 0); }

void gyre_trace_locked(uintptr_t object, gyre_slot_fn *visit, void *state) {
  gyre_trailer_of(object)->type->trace((void *)object, &(gyre_visitor){visit, state});
}

void gyre_trace(uintptr_t object, gyre_slot_fn *visit, void *state) {
  FENCE_ACQUIRE();  // A walk of the heap knows only from a side byte that the object is there.
  gyre_lock_traced(object);
  gyre_trace_locked(object, visit, state);
  gyre_unlock_traced(object);
}

void gyre_visit_field(gyre_visitor *visitor, void *field, gyre_field_kind kind) {
  if (kind == GYRE_KIND_WEAK) gyre_fatal("a trace callback visited a weak field; use a layout");
  visitor->visit(visitor->state, field, (gyre_slot_kind)kind);
}

void gyre_visit_pinned(gyre_visitor *visitor, const void *word_address) {
  visitor->visit(visitor->state, (gyre_word *)word_address, SLOT_AMBIGUOUS);
}

void gyre_visit_global_ranges(void (*visit)(void *state, uintptr_t begin, uintptr_t end),
                              void *state) {
  FOR_EACH_CHUNK(chunk) {
    uint64_t large = LOAD(&chunk->large);
    for (size_t index = 0; index < CHUNK_BLOCKS; index++) {
      const gyre_block *block = chunk_block(chunk, index);
      uintptr_t start = block_start(block);
      if (large & block_bit(block)) {
        visit(state, start, start + gyre_described_size(start));
      } else if (LOAD_ACQUIRE(&block->kind) == BLOCK_SMALL) {
        visit(state, start, start + BLOCK_SIZE);
      }
    }
  }
}
