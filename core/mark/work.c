#include "core/mark/work.h"

#include "core/base/lock.h"
#include "core/base/os.h"
#include "core/base/report.h"
#include "core/heap/object.h"

enum { CAPACITY = 1 << 18, KEPT_BYTES = 64 * KIB };

// Written under the lock.
static struct {
  gyre_lock lock;
  uintptr_t *items;
  size_t count, most;
  uintptr_t overflow_begin, overflow_end;  // The part of the heap that may have overflow bits.
  unsigned busy;
  uint64_t version;
  bool wanted, assists_allowed;
} pool;

void gyre_create_work_pool(void) {
  pool.items = gyre_map(CAPACITY * sizeof *pool.items);
  if (!pool.items) gyre_no_memory_for("the mark stack");
}

static bool has_overflow(void) { return pool.overflow_begin < pool.overflow_end; }

// The bounds are kept as offsets, since the conservative plan would take addresses here for roots.
static void overflow(uintptr_t item) {
  *bitmap_word(BITMAP_OVERFLOW, item) |= granule_bit(item);
  size_t offset = align_down(item - gyre_heap.base, 64 * GRANULE);
  if (!has_overflow()) pool.overflow_begin = pool.overflow_end = offset;
  pool.overflow_begin = min_size(pool.overflow_begin, offset);
  pool.overflow_end = max_size(pool.overflow_end, offset + 64 * GRANULE);
}

// A bit cannot say that it was a slice. To take any for one only scans something twice.
static uintptr_t as_item(uintptr_t granule) {
  uintptr_t object = block_of(granule)->kind == BLOCK_SMALL ? 0 : gyre_find_object(granule);
  bool scanning = object && object != granule && is_large(object) && is_marked(object);
  return scanning ? granule | WORK_SLICE : granule;
}

// Looks at a bounded part of the bitmap, since threads of the program may be waiting for the lock.
static void reload_overflow(void) {
  for (size_t words = 0; has_overflow() && pool.count < 1024 && words < 16 * KIB; words++) {
    uintptr_t start = gyre_heap.base + pool.overflow_begin;
    uint64_t *word = bitmap_word(BITMAP_OVERFLOW, start);
    FOR_EACH_BIT(bit, *word) pool.items[pool.count++] = as_item(start + bit * GRANULE);
    if (*word) *word = 0;
    pool.overflow_begin += 64 * GRANULE;
  }
}

void gyre_put_work(const uintptr_t *items, size_t count) {
  if (!count) return;
  lock(&pool.lock);
  size_t fitting = min_size(count, CAPACITY - pool.count);
  copy_addresses(pool.items + pool.count, items, fitting);
  pool.count += fitting;
  pool.most = max_size(pool.most, pool.count);
  for (size_t i = fitting; i < count; i++) overflow(items[i]);
  STORE_RELAXED(&pool.version, pool.version + 1);
  STORE_RELAXED(&pool.wanted, false);
  unlock(&pool.lock);
}

size_t gyre_take_work(uintptr_t *items, size_t most, bool is_assist) {
  lock(&pool.lock);
  size_t count = 0;
  if (!is_assist || pool.assists_allowed) {
    if (!pool.count) reload_overflow();
    count = min_size(most, (pool.count + 1) / 2);  // The rest is for whoever comes next.
    pool.count -= count;
    copy_addresses(items, pool.items + pool.count, count);
    pool.busy += count > 0;
    if (!pool.count && pool.busy > (count > 0)) STORE_RELAXED(&pool.wanted, true);
  }
  unlock(&pool.lock);
  return count;
}

void gyre_finish_work(void) {
  lock(&pool.lock);
  pool.busy--;
  unlock(&pool.lock);
}

void gyre_allow_assists(bool allowed) {
  lock(&pool.lock);
  pool.assists_allowed = allowed;
  unlock(&pool.lock);
}

bool gyre_work_is_wanted(void) { return LOAD_RELAXED(&pool.wanted); }
uint64_t gyre_work_version(void) { return LOAD(&pool.version); }

bool gyre_work_is_done(void) {
  lock(&pool.lock);
  bool done = !pool.count && !has_overflow() && !pool.busy;
  unlock(&pool.lock);
  return done;
}

void gyre_reset_work(void) {
  do {
    pool.count = 0;
    reload_overflow();
  } while (pool.count || has_overflow());
  if (pool.most * sizeof *pool.items > KEPT_BYTES) {
    gyre_discard((uintptr_t)pool.items + KEPT_BYTES, CAPACITY * sizeof *pool.items - KEPT_BYTES);
  }
  pool.most = 0;
}
