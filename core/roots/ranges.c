#include "core/roots/ranges.h"

#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/vector.h"

enum { SLICE = 4096 };

static gyre_lock ranges_lock;
static gyre_vector ranges;  // In order of address.

static gyre_root_range *range_number(size_t index) {
  return &VECTOR_AT(&ranges, gyre_root_range, index);
}

static size_t first_ending_after(const gyre_word *word) {
  size_t low = 0, high = ranges.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (range_number(middle)->end > word) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

static gyre_root_range find(const gyre_word *word) {
  size_t index = first_ending_after(word);
  bool found = index < ranges.count && range_number(index)->begin <= word;
  return found ? *range_number(index) : (gyre_root_range){0};
}

void gyre_add_range(gyre_root_range range) {
  lock(&ranges_lock);
  size_t index = first_ending_after(range.begin);
  if (index < ranges.count && range_number(index)->begin < range.end) {
    gyre_fatal("the roots at %p overlap those added at %p", (void *)range.begin,
               (void *)range_number(index)->begin);
  }
  if (!VECTOR_PUSH(&ranges, gyre_root_range, range)) gyre_no_memory_for("the list of roots");
  memmove(range_number(index + 1), range_number(index), (ranges.count - 1 - index) * sizeof range);
  *range_number(index) = range;
  unlock(&ranges_lock);
}

void gyre_shorten_range(gyre_word *begin, size_t count) {
  lock(&ranges_lock);
  size_t index = first_ending_after(begin);
  if (index < ranges.count && range_number(index)->begin == begin &&
      (range_number(index)->end -= count) <= begin) {
    memmove(range_number(index), range_number(index + 1),
            (--ranges.count - index) * sizeof(gyre_root_range));
  }
  unlock(&ranges_lock);
}

gyre_root_range gyre_range_at(const gyre_word *word) {
  lock(&ranges_lock);
  gyre_root_range range = find(word);
  unlock(&ranges_lock);
  return range;
}

void gyre_visit_ranges(gyre_slot_fn *visit, void *state) {
  lock(&ranges_lock);
  gyre_word *at = NULL;
  for (size_t index; (index = first_ending_after(at)) < ranges.count; pass_lock(&ranges_lock)) {
    gyre_root_range range = *range_number(index);
    if (at < range.begin) at = range.begin;
    for (gyre_word *end = at + min_size(SLICE, range.end - at); at < end; at++) {
      visit(state, at, range.kind);
    }
  }
  unlock(&ranges_lock);
}

void gyre_visit_word_in_range(gyre_word *word, bool waits, gyre_slot_fn *visit, void *state) {
  if (waits) {
    lock(&ranges_lock);
  } else if (!try_lock(&ranges_lock)) {
    return;
  }
  gyre_slot_kind kind = find(word).kind;
  if (kind) visit(state, word, kind);
  unlock(&ranges_lock);
}
