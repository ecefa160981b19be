#include "core/relocate/code_ranges.h"

#include "core/base/lock.h"
#include "core/base/os.h"
#include "core/base/table.h"
#include "core/threads/room.h"
#include "core/threads/thread.h"

enum { MAX_RANGES = 1 << 16 };

// Read with no lock. A vacant entry has no size, and its `begin` is one more than the index of the
// next vacant one.
typedef struct {
  uintptr_t begin;
  size_t size;
} code_range;

static gyre_lock ranges_lock;
static code_range *ranges;
static size_t count, first_vacant;
static gyre_table index_by_begin;

bool gyre_is_registered_code(uintptr_t pc) {
  for (size_t i = 0, end = LOAD(&count); i < end; i++) {
    if (pc - LOAD(&ranges[i].begin) < LOAD(&ranges[i].size)) return true;
  }
  return false;
}

static size_t take_entry(void) {
  if (!first_vacant && count == MAX_RANGES) gyre_fatal("more than %d code ranges", MAX_RANGES);
  if (!first_vacant) return FETCH_ADD(&count, 1);
  size_t index = first_vacant - 1;
  first_vacant = ranges[index].begin;
  return index;
}

static bool add(uintptr_t begin, size_t size) {
  lock(&ranges_lock);
  if (!ranges) ranges = gyre_map(MAX_RANGES * sizeof *ranges);
  gyre_entry *entry = ranges ? gyre_table_add(&index_by_begin, begin) : nullptr;
  if (entry) {
    if (!entry->value) entry->value = take_entry() + 1;
    STORE(&ranges[entry->value - 1].begin, begin);
    STORE(&ranges[entry->value - 1].size, size);
  }
  unlock(&ranges_lock);
  return entry;
}

void gyre_add_code(const void *begin, const void *end) {
  if (!begin || end <= begin) gyre_fatal("gyre_add_code: [%p, %p) is no range", begin, end);
  enter_gyre();
  WITH_ROOM_FOR("a range of code", add((uintptr_t)begin, (uintptr_t)end - (uintptr_t)begin));
  leave_gyre();
}

void gyre_remove_code(const void *begin) {
  enter_gyre();
  lock(&ranges_lock);
  gyre_entry *entry = gyre_table_find(&index_by_begin, (uintptr_t)begin);
  if (!entry) gyre_fatal("gyre_remove_code: no code was added at %p", begin);
  STORE(&ranges[entry->value - 1].size, 0);
  STORE(&ranges[entry->value - 1].begin, first_vacant);
  first_vacant = entry->value;
  gyre_table_remove(&index_by_begin, entry);
  unlock(&ranges_lock);
  leave_gyre();
}
