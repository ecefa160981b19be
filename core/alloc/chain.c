// Many objects at once, for runtimes that keep free lists.

#include <gyre/runtime.h>

#include "core/alloc/allocate.h"
#include "core/local/nursery.h"

constexpr size_t CHAIN_BYTES = 4 * KIB;

// Cuts copies of `model` from the thread's hole, after `last`, and returns the new last.
GYRE_INLINE void **cut_hole(gyre_context *context, void **last, const void *model, size_t bytes,
                            size_t *wanted) {
  char *at = context->bump;
  size_t room = min_size(*wanted, (size_t)(context->limit - at));
  uint8_t *side = side_of((uintptr_t)at), first_side = side_at((uintptr_t)model);
  char *end = at + room - room % bytes;
  *wanted -= (size_t)(end - at);
  memset(side, bytes == GRANULE ? first_side : side_at((uintptr_t)model + GRANULE),
         (size_t)(end - at) / GRANULE);
  for (; at < end; at += bytes, side += bytes / GRANULE) {
    if (bytes != GRANULE) *side = first_side;
    *last = at;
    last = (void **)at;
  }
  context->bump = end;
  return last;
}

static void extend(gyre_thread *thread, void *first, size_t bytes) {
  gyre_context *context = thread->context;
  size_t wanted = CHAIN_BYTES - bytes;
  void **last = first;
  do {
    if (!context->bump) continue;
    last = bytes == GRANULE ? cut_hole(context, last, first, GRANULE, &wanted)
                            : cut_hole(context, last, first, bytes, &wanted);
  } while (wanted >= bytes && gyre_next_hole(thread, true, bytes));
}

void gyre_alloc_chain(void **head, size_t bytes, bool conservative) {
  size_t unpadded = max_size(bytes, 1) - 1;
  void *first = conservative ? gyre_alloc_conservative(unpadded) : gyre_alloc_bytes(unpadded);
  gyre_thread *thread = enter_gyre();
  if (first && bytes <= GYRE_MAX_INLINE_SIZE && !gyre_heap.local_bit &&
      !(thread->conditions & WHILE_FINALIZING)) {
    extend(thread, first, align_up(unpadded + 1, GRANULE));
  }
  *head = first;
  leave_gyre();
}
