#include "core/mark/weak.h"

#include "core/heap/forwarding.h"
#include "core/mark/ephemerons.h"
#include "core/mark/shade.h"
#include "core/roots/roots.h"

enum { CLEARED, OPEN, CLOSING, CLOSED };
static int marking;

void gyre_open_marking(void) { STORE(&marking, OPEN); }
void gyre_propose_end_of_marking(void) { STORE(&marking, CLOSING); }
bool gyre_try_to_end_marking(void) { return COMPARE_AND_SWAP(&marking, CLOSING, CLOSED); }
void gyre_end_weak_filtering(void) { STORE(&marking, CLEARED); }

static uintptr_t target_of(uintptr_t word) { return in_heap(word) ? current_object(word) : 0; }

// Objects kept for finalizers get a mark too, but get their DEAD bit before it.
static bool is_dead(uintptr_t object) {
  if (LOAD_ACQUIRE(side_of(object)) & gyre_heap.local_bit) return false;
  if (!is_marked(object)) return true;
  FENCE_ACQUIRE();
  return test_bit(BITMAP_DEAD, object);
}

void gyre_clear_if_dead(void *unused, gyre_word *slot, gyre_slot_kind kind) {
  if (kind != SLOT_WEAK && kind != SLOT_KEY) return;
  uintptr_t word = LOAD_ACQUIRE(slot), object = target_of(word);
  if (!object || !is_dead(object)) {
    gyre_heal(unused, slot, kind);
  } else if (kind == SLOT_KEY) {
    STORE(slot, 0);  // Keys are never replaced, though a fault may heal one.
    STORE(slot + 1, 0);
  } else {
    // The word may have been healed meanwhile, and still be the dead object's.
    while (!COMPARE_AND_SWAP(slot, word, 0) && target_of(word = LOAD_ACQUIRE(slot)) == object) {
    }
  }
}

void gyre_visit_weak_blocks(gyre_slot_fn *visit, void *state) {
  FOR_EACH_CHUNK(chunk) {
    FOR_EACH_BIT(index, LOAD(&chunk->weak)) {
      uintptr_t start = block_start(chunk_block(chunk, index));
      for (uintptr_t at = start; at < start + BLOCK_SIZE; at += GRANULE) {
        uint8_t side = LOAD_ACQUIRE(side_of(at));
        if (side & GYRE_SIDE_KINDS && !(side & gyre_heap.local_bit) &&
            !has_shape(side, SIDE_TRACED)) {
          visit_granule(at, side, visit, state);
        }
      }
    }
  }
}

void gyre_clear_weak_slots(void) {
  gyre_forget_ephemerons();
  gyre_visit_weak_blocks(gyre_clear_if_dead, nullptr);
  FOR_EACH_CHUNK(chunk) chunk->weak = 0;
  gyre_visit_statics(gyre_clear_if_dead, nullptr);
  gyre_visit_ranges(gyre_clear_if_dead, nullptr);
}

uintptr_t gyre_read_weak_slot(gyre_thread *thread, const gyre_word *slot) {
  for (;;) {
    int state = LOAD(&marking);
    uintptr_t word = LOAD_ACQUIRE(slot);
    if (!(thread->conditions & WHILE_MARKING) || state == CLEARED) return word;
    uintptr_t object = target_of(word);
    if (!object || is_local(object)) return word;
    if (state == CLOSED) {
      bool dead = is_dead(object);
      // Once all is cleared, other threads go on to make objects that they do not mark.
      if (LOAD(&marking) == CLOSED) return dead ? 0 : word;
    } else if (is_marked(object)) {
      FENCE_ACQUIRE();  // The mark may be a dead object's, if marking has just ended.
      if (LOAD(&marking) == state) return word;
    } else if (state == OPEN || COMPARE_AND_SWAP(&marking, CLOSING, OPEN)) {
      gyre_shade(thread, object);
      return word;
    }
  }
}
