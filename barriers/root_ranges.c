// Adding and removing root ranges.

#include "barriers/slice.h"
#include "core/roots/ranges.h"
#include "core/threads/room.h"

// To the policies, the words of a range come in as it is added, and leave as it is removed.
static void log_range(gyre_root_range range, gyre_site site) {
  for (gyre_word *at = range.begin; at < range.end; at += PIECE) {
    gyre_slot slot = {at, range.kind, 0, 0};
    gyre_log_words(enter_gyre(), slot, min_size(PIECE, range.end - at), GYRE_AFTER, site);
    leave_gyre();
  }
}

static void add_range(gyre_root_range range, gyre_site site) {
  if (!range.begin || (uintptr_t)range.begin % sizeof(gyre_word) || range.end < range.begin) {
    gyre_fatal("[%p, %p) is no aligned range of roots", (void *)range.begin, (void *)range.end);
  }
  enter_gyre();
  if (in_heap((uintptr_t)range.begin))
    gyre_fatal("the roots at %p are in the heap", (void *)range.begin);
  bool added = range.begin < range.end && WITH_ROOM_FOR("a range of roots", gyre_add_range(range));
  leave_gyre();
  if (added) log_range(range, site);
}

void gyre_add_roots(void *first, size_t count, gyre_field_kind kind) {
  add_range((gyre_root_range){first, (gyre_word *)first + count, (gyre_slot_kind)kind},
            THIS_SITE(nullptr));
}

void gyre_add_conservative_roots(void *begin, size_t bytes) {
  gyre_word *first = (gyre_word *)align_up((uintptr_t)begin, sizeof *first);
  gyre_word *end = (gyre_word *)align_down((uintptr_t)begin + bytes, sizeof *first);
  add_range((gyre_root_range){first, end > first ? end : first, SLOT_AMBIGUOUS},
            THIS_SITE(nullptr));
}

// Each piece is logged and removed in one step, whatever phase that falls in.
// An empty range was never added, so one that is not found is no error.
void gyre_remove_roots(void *begin) {
  gyre_word *first = (gyre_word *)align_up((uintptr_t)begin, sizeof *first);
  for (;;) {
    gyre_thread *thread = enter_gyre();
    gyre_root_range range = gyre_range_at(first);
    if (range.kind && range.begin != first) {
      gyre_fatal("gyre_remove_roots: %p is inside the roots added at %p", begin,
                 (void *)range.begin);
    }
    size_t count = min_size(PIECE, range.end - range.begin);
    if (count) {
      gyre_slot slot = {range.end - count, range.kind, 0, 0};
      gyre_log_words(thread, slot, count, GYRE_BEFORE, THIS_SITE(nullptr));
      gyre_shorten_range(first, count);
    }
    leave_gyre();
    if (!count) return;
  }
}
