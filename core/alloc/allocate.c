#include "core/alloc/allocate.h"

#include <errno.h>

#include "core/heap/pools.h"
#include "core/heap/prefault.h"
#include "core/local/budget.h"
#include "core/local/collect.h"
#include "core/local/holes.h"
#include "core/local/nursery.h"
#include "core/local/promote.h"
#include "core/relocate/notes.h"
#include "core/threads/plan.h"

// To publish more references than this would be a pause, so such an object is born global.
constexpr size_t MAX_LOCAL_SCANNED = 512 * KIB;

// A cycle may leave work for the next: finalizers to run, or addresses to free.
enum { FRUITLESS_COLLECTIONS = 3, MAX_COLLECTIONS = 64 };

typedef struct {
  unsigned collections, fruitless;
  size_t in_use;
} struggle;

// Returns whether the allocation is worth another try, and reports it if not.
static bool make_room(const gyre_shape *shape, struggle *so_far) {
  size_t limit = gyre_settings.max_heap;
  if (shape->bytes == SIZE_MAX) {
    gyre_out_of_memory(SIZE_MAX, "the size of the object overflows");
    return false;
  }
  if (shape->bytes <= limit && so_far->fruitless < FRUITLESS_COLLECTIONS &&
      so_far->collections++ < MAX_COLLECTIONS) {
    // If there was room, other threads may still take it first.
    size_t in_use = gyre_collect_for_memory();
    so_far->fruitless += in_use + shape->bytes + BLOCK_SIZE > limit || so_far->in_use == in_use;
    so_far->in_use = in_use;
    return true;
  }
  size_t in_use = gyre_bytes_in_use();
  bool at_limit = shape->bytes > limit || in_use + shape->bytes + BLOCK_SIZE > limit;
  gyre_out_of_memory(shape->bytes,
                     "%zu bytes do not fit: %zu are in use, and %s (GYRE_MAX_HEAP is %zu)",
                     shape->bytes, in_use,
                     at_limit ? "the heap is at its limit" : "the kernel gives no more", limit);
  return false;
}

// The thread holds nothing here, and may collect, or help or wait for the collector.
static void prepare_to_take(gyre_thread *thread, size_t bytes) {
  gyre_nursery *nursery = &thread->nursery;
  bool due = nursery->consumed >= nursery->budget ||
             (nursery->large && nursery->consumed + bytes >= nursery->budget);
  if (due) gyre_end_round(thread);
  enter_gyre();
  // The counters are shared, so a thread whose objects all die young leaves them until it collects.
  if (nursery->promoted != nursery->promoted_counted || !gyre_heap.local_bit)
    gyre_count_allocation(thread);
  leave_gyre();
  gyre_note_activity(true);
  if (bytes < OWN_HUGE_PAGE_BYTES) gyre_prefault_if_needed();
  gyre_active_plan->pace(thread, bytes);
}

// Finishes an object, inside Gyre, whose memory is zero and whose side bytes are written.
static void *finish(gyre_thread *thread, const gyre_shape *shape, uintptr_t object) {
  if (shape->type) gyre_trailer_of(object)->type = shape->type;
  if (can_pin(shape)) {
    thread->nursery.holds_pinning_objects = true;
    if (!gyre_heap_has_pinning_objects) STORE(&gyre_heap_has_pinning_objects, true);
  }
  if (shape->alignment > GRANULE) give_trait(BITMAP_IMMOVABLE, object);
  if (thread->conditions & WHILE_FINALIZING) give_trait(BITMAP_NEWBORN, object);
  return (void *)object;
}

static uintptr_t bump(gyre_thread *thread, bool small, size_t bytes, size_t alignment) {
  gyre_nursery *nursery = &thread->nursery;
  gyre_context *context = thread->context;
  uintptr_t object = small ? (uintptr_t)context->bump : align_up(nursery->medium_bump, alignment);
  if (object + bytes > (small ? (uintptr_t)context->limit : nursery->medium_limit)) return 0;
  if (small) {
    context->bump = (char *)object + bytes;
  } else {
    nursery->medium_bump = object + bytes;
    memset((void *)object, 0, bytes);
  }
  return object;
}

// Leaves Gyre for a while. Returns false if there is no memory.
static NOINLINE bool refill(gyre_thread *thread, const gyre_shape *shape, bool small,
                            size_t bytes) {
  gyre_nursery *nursery = &thread->nursery;
  int saved_errno = errno;
  struggle so_far = {};
  if (!nursery->budget) gyre_size_next_round(nursery, 0);
  while (!gyre_next_hole(thread, small, bytes)) {
    leave_gyre();
    prepare_to_take(thread, BLOCK_SIZE);
    enter_gyre();
    if (lane_of(thread, small)->block || gyre_next_block(thread, small, bytes)) continue;
    leave_gyre();
    bool again = make_room(shape, &so_far);
    enter_gyre();
    if (!again) return false;
  }
  errno = saved_errno;
  return true;
}

static void *allocate_in_block(const gyre_shape *shape) {
  gyre_thread *thread = enter_gyre();
  size_t bytes = align_up(shape->bytes, GRANULE), alignment = max_size(shape->alignment, GRANULE);
  // A finalizer's objects must not come from the inline path, which would not mark them as its own.
  bool small = bytes <= GYRE_MAX_INLINE_SIZE && alignment == GRANULE &&
               !(thread->conditions & WHILE_FINALIZING);
  uintptr_t object;
  while (!(object = bump(thread, small, bytes, alignment))) {
    if (!refill(thread, shape, small, bytes + alignment - GRANULE)) break;
  }
  if (object) {
    gyre_describe(shape, side_of(object), bytes / GRANULE, true);
    finish(thread, shape, object);
  }
  leave_gyre();
  return (void *)object;
}

static gyre_block *take_aligned_blocks(gyre_thread *thread, size_t count, size_t alignment) {
  size_t extra = alignment > BLOCK_SIZE ? alignment / BLOCK_SIZE - 1 : 0;
  enter_gyre();
  gyre_block *first = gyre_reserve_worklist(&thread->nursery)
                          ? gyre_take_empty_blocks(count + extra, gyre_settings.max_heap)
                          : nullptr;
  gyre_block *head = first && extra ? block_of(align_up(block_start(first), alignment)) : first;
  if (first && extra) {
    gyre_free_blocks(first, head - first);
    gyre_free_blocks(head + count, extra - (head - first));
  }
  leave_gyre();
  return head;
}

// Nothing can see these blocks yet, so handshakes need not wait for this.
static void prepare_large(gyre_block *head, size_t bytes) {
  for (size_t done = 0; done < bytes; done += BLOCK_SIZE) {
    gyre_block *block = head + done / BLOCK_SIZE;
    if (block->dirty) memset((void *)block_start(block), 0, min_size(BLOCK_SIZE, bytes - done));
    block->dirty = true;
    STORE_RELAXED(&block->head, head);
    STORE_RELEASE(&block->kind, done ? BLOCK_LARGE_TAIL : BLOCK_LARGE);
  }
  STORE_RELAXED(&head->large_bytes, bytes);
  head->age = head->spared = 0;
}

static void *place_large(const gyre_shape *shape, gyre_block *head) {
  gyre_thread *thread = enter_gyre();
  gyre_nursery *nursery = &thread->nursery;
  uintptr_t object = block_start(head);
  size_t bytes = head->large_bytes;
  bool scanned = gyre_has_references(shape);
  bool local = gyre_heap.local_bit && (!scanned || bytes <= MAX_LOCAL_SCANNED);
  STORE_RELAXED(&head->owner, thread);
  if (thread->conditions & ONCE_SCANNED) set_bit(BITMAP_MARKS, object);
  gyre_describe(shape, side_of(object), scanned ? bytes / GRANULE : LARGE_PREFIX,
                local || !gyre_heap.local_bit);
  finish(thread, shape, object);
  nursery->consumed += bytes;
  nursery->consumed_large += bytes;
  if (local) {
    head->next = nursery->large;
    nursery->large = head;
    nursery->large_count++;
  } else {
    gyre_make_large_global(thread, head);
  }
  gyre_count_allocation(thread);
  gyre_update_window(thread);
  leave_gyre();
  return (void *)object;
}

static NOINLINE void *allocate_large(const gyre_shape *shape) {
  int saved_errno = errno;
  gyre_thread *thread = enter_gyre();
  if (!thread->nursery.budget) gyre_size_next_round(&thread->nursery, 0);
  leave_gyre();
  struggle so_far = {};
  do {
    if (shape->bytes > gyre_settings.max_heap || shape->alignment > gyre_settings.max_heap)
      continue;
    size_t bytes = max_size(align_up(shape->bytes, GRANULE), 2 * LARGE_PREFIX * GRANULE);
    prepare_to_take(thread, bytes);
    gyre_block *head =
        take_aligned_blocks(thread, align_up(bytes, BLOCK_SIZE) / BLOCK_SIZE, shape->alignment);
    if (!head) continue;
    prepare_large(head, bytes);
    void *object = place_large(shape, head);
    // Or a program that goes idle now would never have this collected.
    gyre_note_activity(true);
    errno = saved_errno;
    return object;
  } while (make_room(shape, &so_far));
  return nullptr;
}

void *gyre_allocate(const gyre_shape *shape) {
  size_t slack = shape->alignment > GRANULE ? shape->alignment : 0;
  bool fits = shape->bytes <= BLOCK_SIZE && slack <= BLOCK_SIZE - shape->bytes;
  return LIKELY(fits) ? allocate_in_block(shape) : allocate_large(shape);
}
