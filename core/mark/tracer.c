#include "core/mark/tracer.h"

#include "arch/arch.h"
#include "core/base/os.h"
#include "core/base/workers.h"
#include "core/heap/forwarding.h"
#include "core/mark/ephemerons.h"
#include "core/mark/marks.h"
#include "core/mark/weak.h"
#include "core/mark/work.h"
#include "core/roots/volume.h"

// A line is the 64 granules of one word of marks. Objects tend to refer to their neighbours, so the
// tracer follows references within a line in a register, and marks them with one atomic operation.
constexpr size_t LINE_BYTES = 64 * GRANULE;

enum {
  STACK_CAPACITY = 768,
  STACK_SLACK = 3 * 64 + 2 * MAX_SIMPLE_GRANULES,  // For all that one line can push.
  PREFETCHED = 16,        // Items wait in a queue this long while their memory is fetched.
  CHECK_INTERVAL = 1024,  // Work between looks at the clock and at the other tracers.
  SLICE_BYTES = 2 * KIB,
  SOME_COMPANY = 32,  // One line in eight.
};

// The last two run on one thread, with no assists.
typedef enum { TRACE_PLAIN, TRACE_EPHEMERONS, TRACE_CONDEMNED } trace_mode;

typedef struct {
  uintptr_t *top, *bottom;
  trace_mode mode;
  gyre_marked_totals totals;
} tracer;

static gyre_marked_totals cycle_totals;
static bool met_ephemeron;
static trace_mode cycle_mode;

void gyre_begin_tracing(void) {
  cycle_totals = (gyre_marked_totals){};
  STORE(&gyre_root_bytes, 0);
  met_ephemeron = false;
  cycle_mode = TRACE_PLAIN;
}

gyre_marked_totals gyre_marked(void) { return cycle_totals; }

static void end_tracer(tracer *self) {
  gyre_put_work(self->bottom, self->top - self->bottom);
  FETCH_ADD(&cycle_totals.bytes, self->totals.bytes);
  FETCH_ADD(&cycle_totals.work, self->totals.work);
}

// The older half, which tends to lead to more.
static void share_half(tracer *self) {
  size_t count = self->top - self->bottom, shared = (count + 1) / 2;
  gyre_put_work(self->bottom, shared);
  copy_addresses(self->bottom, self->bottom + shared, count - shared);
  self->top -= shared;
}

static void push(tracer *self, uintptr_t item) {
  *self->top++ = item;
  if (self->top >= self->bottom + STACK_CAPACITY) share_half(self);
}

static NOINLINE uintptr_t heal_and_follow(gyre_word *slot, gyre_slot_kind kind, uintptr_t address) {
  gyre_heal(nullptr, slot, kind);
  return gyre_follow(address);
}

// What the inner loops keep in registers. Whatever the heap gains meanwhile needs no marking.
typedef struct {
  uintptr_t *top;
  gyre_heap_view heap;
  bool meets_old_addresses;
  uintptr_t line;
  uint64_t grey;  // The granules of the line that have been reached.
  size_t objects;
} cursor;

GYRE_INLINE cursor new_cursor(const tracer *self, bool meets_old_addresses) {
  return (cursor){
      .top = self->top, .heap = view_heap(), .meets_old_addresses = meets_old_addresses};
}

GYRE_INLINE READS_ANY_MEMORY void push_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  cursor *self = state;
  uintptr_t address = LOAD_RELAXED(slot);
  if (!decode_in_view(&self->heap, &address, kind)) return;
  if (self->meets_old_addresses && UNLIKELY(LOAD_RELAXED(&chunk_of(address)->evacuated)) &&
      !(address = heal_and_follow(slot, kind, address))) {
    return;
  }
  // The marks are small enough to stay in the cache, and the object is not.
  *self->top = align_down(address, GRANULE);
  self->top += !is_marked(address);
}

GYRE_INLINE void reach_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  cursor *self = state;
  uintptr_t word = LOAD_RELAXED(slot);
  if (kind == SLOT_TAGGED && !decode_in_view(&self->heap, &word, kind)) return;
  if (word - self->line < LINE_BYTES) {
    self->grey |= granule_bit(word);
  } else if (word) {
    push_slot(self, slot, kind);
  }
}

static READS_ANY_MEMORY void trace_strong_slot(tracer *self, gyre_word *slot, gyre_slot_kind kind) {
  cursor at = new_cursor(self, gyre_old_addresses_in_use);
  push_slot(&at, slot, kind);
  self->totals.work++;
  if (at.top != self->top) push(self, *self->top);
}

static void trace_value(void *self, gyre_word *slot, gyre_slot_kind kind) {
  trace_strong_slot(self, slot, kind);
}

static READS_ANY_MEMORY void trace_any_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  tracer *self = state;
  if (kind != SLOT_WEAK && kind != SLOT_KEY && kind != SLOT_VALUE) {
    trace_strong_slot(self, slot, kind);
  } else if (self->mode == TRACE_CONDEMNED) {
    gyre_clear_if_dead(nullptr, slot, kind);
    if (kind == SLOT_VALUE) trace_value(self, slot, kind);
  } else if (kind == SLOT_VALUE) {
    STORE_RELAXED(&met_ephemeron, true);
    if (self->mode == TRACE_EPHEMERONS) gyre_consider_ephemeron(slot - 1, trace_value, self);
  } else if (in_heap((uintptr_t)slot)) {
    flag_block(&chunk_of((uintptr_t)slot)->weak, block_of((uintptr_t)slot));
  }
}

static void scan_range(tracer *self, uintptr_t begin, uintptr_t end) {
  cursor at = new_cursor(self, gyre_old_addresses_in_use);
  size_t work = 0;
  for (uintptr_t granule = begin; granule < end; granule += GRANULE) {
    uint8_t side = side_in_view(&at.heap, granule);
    if (!(side & GYRE_SIDE_KINDS)) {
      if (!(side_word_at(granule) & GYRE_SIDE_KINDS * EACH_BYTE)) granule += 7 * GRANULE;
      continue;
    }
    work++;
    bool simple = visit_simple_granule(granule, side, push_slot, &at);
    if (LIKELY(simple && at.top < self->bottom + STACK_CAPACITY)) continue;
    self->top = at.top;
    simple ? share_half(self) : visit_granule(granule, side, trace_any_slot, self);
    at.top = self->top;
  }
  self->top = at.top;
  self->totals.work += work;
}

static void scan_slice(tracer *self, uintptr_t object, uintptr_t begin) {
  uintptr_t end = object + gyre_described_size(object);
  if (has_shape(side_at(object), SIDE_TRACED)) end = object + GRANULE;
  if (begin + SLICE_BYTES < end) push(self, (end = begin + SLICE_BYTES) | WORK_SLICE);
  scan_range(self, begin, end);
}

static NOINLINE void trace_any_item(tracer *self, uintptr_t item) {
  uintptr_t object = gyre_find_object(item);
  uint8_t side = object ? LOAD_ACQUIRE(side_of(object)) : 0;  // Its owner may have freed it since.
  if ((side & (GYRE_SIDE_START | gyre_heap.local_bit)) != GYRE_SIDE_START) return;
  if (item & WORK_SLICE) {
    scan_slice(self, object, item - WORK_SLICE);
    return;
  }
  if (is_marked(object)) return;
  if (self->mode == TRACE_CONDEMNED) give_trait(BITMAP_DEAD, object);
  FENCE_RELEASE();  // A weak read that sees the mark must see that bit too.
  size_t size = gyre_object_size(object);
  bool large = is_large(object);
  mark_granules(object, large ? 1 : size / GRANULE);
  self->totals.bytes += size;
  self->totals.work += 2;
  if (self->mode == TRACE_EPHEMERONS) gyre_wake_ephemerons(object, trace_value, self);
  if (large) {
    scan_slice(self, object, object);
  } else {
    scan_range(self, object, object + size);
  }
}

// Returns the granules of a short and simple object that starts here, having reached its slots; or
// 0.
GYRE_INLINE size_t reach_short_object(cursor *at, uintptr_t object, uint8_t start_mask) {
  // Acquire, since an ambiguous word may point at an object that is only now being published.
  uint8_t side = LOAD_ACQUIRE(side_address_in_view(&at->heap, object));
  if (UNLIKELY((side & start_mask) != GYRE_SIDE_START)) return 0;
  return visit_simple_object(&at->heap, object, side, 0, reach_slot, at);
}

// Items of one line that followed each other on the stack; or, with no granules, one unusual item.
typedef struct {
  uintptr_t first;
  uint64_t granules;
} reached;

GYRE_INLINE reached pop_line(cursor *at, const uintptr_t *bottom, bool whole_line) {
  reached item = {*--at->top, 0};
  uintptr_t line = align_down(item.first, LINE_BYTES);
  const uintptr_t line_and_flags = -LINE_BYTES | (GRANULE - 1);
  if (LIKELY(item.first % GRANULE == 0)) {
    item.granules = granule_bit(item.first);
    while (at->top > bottom && (at->top[-1] & line_and_flags) == line)
      item.granules |= granule_bit(*--at->top);
  }
  __builtin_prefetch((void *)item.first);
  __builtin_prefetch((char *)item.first + 32);
  __builtin_prefetch(side_address_in_view(&at->heap, line));
  __builtin_prefetch(bitmap_word(BITMAP_MARKS, line), 1);
  for (size_t i = 0; whole_line && i < LINE_BYTES; i += 64) __builtin_prefetch((char *)line + i);
  return item;
}

// Traces the short objects that `item` leads to within its line, and returns their granules. Others
// go back on the stack.
GYRE_INLINE size_t trace_line(cursor *at, reached item, uint8_t start_mask) {
  uint64_t *marks = bitmap_word(BITMAP_MARKS, item.first), seen = LOAD_RELAXED(marks), marked = 0;
  size_t total = 0;
  at->line = align_down(item.first, LINE_BYTES);
  for (at->grey = item.granules; at->grey & ~seen;) {
    size_t first = lowest_bit(at->grey & ~seen), end = first, granules;
    uintptr_t *top, object = at->line + first * GRANULE;
    // The next object is often one that this has reached. To guess so takes no wait for its slots.
    do {
      top = at->top;
      granules = reach_short_object(at, object, start_mask);
      object += granules * GRANULE;
      end += granules;
      at->objects++;
    } while (LIKELY(granules) && end < 64 && (at->grey & ~seen) >> end & 1);
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): `first` is the index of a bit.
    uint64_t run = (end < 64 ? (uint64_t)1 << end : 0) - ((uint64_t)1 << first);
    marked |= run;
    seen |= run;
    total += end - first;
    if (UNLIKELY(end > 64)) mark_granules(at->line + LINE_BYTES, end - 64);
    if (UNLIKELY(!granules)) {
      *top = object | WORK_UNUSUAL;
      at->top = top + 1;
      seen |= granule_bit(object);
    }
  }
  add_marks(marks, marked);
  return total;
}

// Traces until its stack is empty, or until the deadline.
GYRE_INLINE void trace_plainly(tracer *self, uint64_t deadline, bool meets_old_addresses) {
  cursor at = new_cursor(self, meets_old_addresses);
  const uint8_t start_mask = GYRE_SIDE_START | gyre_heap.local_bit;
  reached queue[PREFETCHED];
  size_t queued = 0, dequeued = 0, next_check = 0;
  // To fetch all of a line pays, unless objects are nearly always alone in theirs and there are
  // enough of them to keep the memory busy. This is a moving average of those that were not.
  size_t company = 0;
  for (;;) {
    while (queued - dequeued < PREFETCHED && at.top > self->bottom) {
      bool whole_line = company > SOME_COMPANY || queued - dequeued < PREFETCHED * 3 / 4;
      queue[queued++ % PREFETCHED] = pop_line(&at, self->bottom, whole_line);
    }
    if (queued == dequeued) break;
    reached item = queue[dequeued++ % PREFETCHED];
    bool unusual = !item.granules;
    size_t granules = UNLIKELY(unusual) ? 0 : trace_line(&at, item, start_mask);
    company += (at.objects > 1 ? 16 : 0) - company / 16;
    self->totals.bytes += granules * GRANULE;
    self->totals.work += 2 * at.objects + min_size(granules, LINE_BYTES / GRANULE) / 4;
    at.objects = 0;
    if (LIKELY(!unusual && at.top < self->bottom + STACK_CAPACITY &&
               self->totals.work < next_check))
      continue;
    self->top = at.top;
    if (self->top >= self->bottom + STACK_CAPACITY) share_half(self);
    if (unusual) trace_any_item(self, item.first & ~WORK_UNUSUAL);
    bool checks = self->totals.work >= next_check;
    if (checks && gyre_work_is_wanted() && self->top > self->bottom + 1) share_half(self);
    at.top = self->top;
    if (!checks) continue;
    if (deadline != GYRE_NEVER && gyre_now() >= deadline) break;
    next_check = self->totals.work + CHECK_INTERVAL;
  }
  self->top = at.top;
  for (; dequeued < queued; dequeued++) {
    reached item = queue[dequeued % PREFETCHED];
    if (!item.granules) push(self, item.first);
    FOR_EACH_BIT(bit, item.granules) push(self, align_down(item.first, LINE_BYTES) + bit * GRANULE);
  }
}

static NOINLINE void trace(tracer *self, uint64_t deadline) {
  if (self->mode != TRACE_PLAIN) {
    while (self->top > self->bottom) trace_any_item(self, *--self->top & ~WORK_UNUSUAL);
  } else if (gyre_old_addresses_in_use) {
    trace_plainly(self, deadline, true);
  } else {
    trace_plainly(self, deadline, false);
  }
}

// Returns whether there was any.
static bool do_some_work(trace_mode mode, uint64_t deadline) {
  uintptr_t stack[STACK_CAPACITY + STACK_SLACK];
  size_t count = gyre_take_work(stack, STACK_CAPACITY / 4, deadline != GYRE_NEVER);
  if (!count) return false;
  tracer self = {.top = stack + count, .bottom = stack, .mode = mode};
  trace(&self, deadline);
  end_tracer(&self);
  gyre_finish_work();
  return true;
}

bool gyre_assist(uint64_t deadline) {
  bool helped = false;
  while (gyre_now() < deadline && do_some_work(TRACE_PLAIN, deadline)) helped = true;
  return helped;
}

static void drain(void *) {
  for (unsigned idle = 0;; idle++) {
    uint64_t version = gyre_work_version();
    if (do_some_work(cycle_mode, GYRE_NEVER)) {
      idle = 0;
    } else if (gyre_work_is_done()) {
      return;
    } else if (idle < 16) {
      for (int i = 0; i < 64 && gyre_work_version() == version; i++) gyre_arch_relax();
    } else {
      // One long list, or a tracer that is off its core: leave this one to the program.
      gyre_sleep_until(gyre_now() + 50 * MICROSECOND);
    }
  }
}

size_t gyre_shade_slots(void (*source)(gyre_slot_fn *visit, void *state)) {
  uintptr_t stack[STACK_CAPACITY + STACK_SLACK];
  tracer self = {.top = stack, .bottom = stack, .mode = cycle_mode};
  source(trace_any_slot, &self);
  size_t bytes = self.totals.work * sizeof(gyre_word);
  end_tracer(&self);
  return bytes;
}

static void consider_ephemerons([[maybe_unused]] gyre_slot_fn *visit, void *state) {
  gyre_consider_marked_ephemerons(trace_value, state);
}

bool gyre_has_unconsidered_ephemerons(void) {
  return cycle_mode == TRACE_PLAIN && LOAD(&met_ephemeron);
}

void gyre_drain(unsigned threads) {
  gyre_run_in_parallel(cycle_mode == TRACE_PLAIN ? threads : 1, drain, nullptr);
  if (!gyre_has_unconsidered_ephemerons()) return;
  // From here on each object that is marked must be looked up as a key, so one thread does it all.
  gyre_allow_assists(false);
  drain(nullptr);
  cycle_mode = TRACE_EPHEMERONS;
  gyre_shade_slots(consider_ephemerons);
  drain(nullptr);
}

void gyre_begin_condemning(void) { cycle_mode = TRACE_CONDEMNED; }
