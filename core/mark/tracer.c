#include "core/mark/tracer.h"

#include "arch/arch.h"
#include "core/base/os.h"
#include "core/base/workers.h"
#include "core/heap/forwarding.h"
#include "core/mark/ephemerons.h"
#include "core/mark/marks.h"
#include "core/mark/weak.h"
#include "core/mark/work.h"

enum {
  STACK_CAPACITY = 768,
  PREFETCHED = 16,       // Items wait in a queue this long while their memory is fetched.
  CHECK_INTERVAL = 256,  // Items between looks at the clock and at the other tracers.
  SLICE_BYTES = 2 * KIB,
};

// The last two run on one thread, with no assists.
typedef enum { TRACE_PLAIN, TRACE_EPHEMERONS, TRACE_CONDEMNED } trace_mode;

// The compiler keeps this in registers, as long as its address stays within inlined code.
typedef struct {
  uintptr_t *top, *bottom;
  uintptr_t heap_base, heap_size;
  bool meets_old_addresses;
  trace_mode mode;
  gyre_pending_marks marks;
  gyre_marked_totals totals;
} tracer;

static gyre_marked_totals cycle_totals;
static bool met_ephemeron;
static trace_mode cycle_mode;

void gyre_begin_tracing(void) {
  cycle_totals = (gyre_marked_totals){0};
  met_ephemeron = false;
  cycle_mode = TRACE_PLAIN;
}

gyre_marked_totals gyre_marked(void) { return cycle_totals; }

// Whatever the heap gains from now on holds nothing that this tracer has to mark.
GYRE_INLINE tracer new_tracer(uintptr_t *stack, trace_mode mode) {
  return (tracer){stack, stack, gyre_heap.base, heap_size(), gyre_old_addresses_in_use, mode,
                  {0},   {0}};
}

static void end_tracer(tracer *self) {
  flush_marks(&self->marks);
  gyre_put_work(self->bottom, self->top - self->bottom);
  FETCH_ADD(&cycle_totals.bytes, self->totals.bytes);
  FETCH_ADD(&cycle_totals.objects, self->totals.objects);
  FETCH_ADD(&cycle_totals.slots, self->totals.slots);
}

// The older half, which tends to lead to more.
static NOINLINE uintptr_t *share_half(uintptr_t *bottom, uintptr_t *top) {
  size_t shared = (top - bottom + 1) / 2;
  gyre_put_work(bottom, shared);
  memmove(bottom, bottom + shared, (top - bottom - shared) * sizeof *top);
  return top - shared;
}

GYRE_INLINE void push(tracer *self, uintptr_t item) {
  *self->top++ = item;
  if (UNLIKELY(self->top == self->bottom + STACK_CAPACITY)) {
    self->top = share_half(self->bottom, self->top);
  }
}

static NOINLINE uintptr_t heal_and_follow(gyre_word *slot, gyre_slot_kind kind, uintptr_t address) {
  gyre_heal(NULL, slot, kind);
  return gyre_follow(address);
}

GYRE_INLINE READS_ANY_MEMORY void trace_strong_slot(void *state, gyre_word *slot,
                                                    gyre_slot_kind kind) {
  tracer *self = state;
  uintptr_t address = LOAD_RELAXED(slot);
  self->totals.slots++;
  if (kind != SLOT_STRONG) {
    if (!(address = address_in(address, kind))) return;
  } else if (address - self->heap_base >= self->heap_size) {
    return;
  }
  if (UNLIKELY(self->meets_old_addresses) && LOAD_RELAXED(&chunk_of(address)->evacuated) &&
      !(address = heal_and_follow(slot, kind, address))) {
    return;
  }
  push(self, align_down(address, GRANULE));
}

static void trace_value(void *self, gyre_word *slot, gyre_slot_kind kind) {
  trace_strong_slot(self, slot, kind);
}

static READS_ANY_MEMORY void trace_any_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  tracer *self = state;
  if (kind != SLOT_WEAK && kind != SLOT_KEY && kind != SLOT_VALUE) {
    trace_strong_slot(self, slot, kind);
  } else if (self->mode == TRACE_CONDEMNED) {
    gyre_clear_if_dead(NULL, slot, kind);
    if (kind == SLOT_VALUE) trace_value(self, slot, kind);
  } else if (kind == SLOT_VALUE) {
    STORE_RELAXED(&met_ephemeron, true);
    if (self->mode == TRACE_EPHEMERONS) gyre_consider_ephemeron(slot - 1, trace_value, self);
  } else if (in_heap((uintptr_t)slot)) {
    flag_block(&chunk_of((uintptr_t)slot)->weak, block_of((uintptr_t)slot));
  }
}

static void scan_range(tracer *shared, uintptr_t begin, uintptr_t end) {
  tracer self = *shared;
  for (uintptr_t at = begin; at < end; at += GRANULE) {
    uint8_t side = side_at(at);
    if (!(side & GYRE_SIDE_KINDS)) {
      if (!(side_word_at(at) & GYRE_SIDE_KINDS * EACH_BYTE)) at += 7 * GRANULE;
    } else if (UNLIKELY(!visit_simple_granule(at, side, trace_strong_slot, &self))) {
      *shared = self;
      visit_granule(at, side, trace_any_slot, shared);
      self = *shared;
    }
  }
  *shared = self;
}

static void scan_slice(tracer *self, uintptr_t object, uintptr_t begin) {
  uintptr_t end = object + gyre_described_size(object);
  if (has_shape(side_at(object), SIDE_TRACED)) end = object + GRANULE;
  if (begin + SLICE_BYTES < end) push(self, (end = begin + SLICE_BYTES) | WORK_SLICE);
  scan_range(self, begin, end);
}

static NOINLINE void trace_any_item(tracer *self, uintptr_t item) {
  uintptr_t object = gyre_find_object(item);
  if (!object || LOAD_ACQUIRE(side_of(object)) & gyre_heap.local_bit) return;
  if (item & WORK_SLICE) {
    scan_slice(self, object, item - WORK_SLICE);
    return;
  }
  if (is_marked_or_pending(&self->marks, object)) return;
  if (self->mode == TRACE_CONDEMNED) give_trait(BITMAP_DEAD, object);  // Before the mark shows.
  size_t size = gyre_object_size(object);
  bool large = is_large(object);
  mark_granules(&self->marks, object, large ? 1 : size / GRANULE);
  if (large || self->mode != TRACE_PLAIN) {
    FENCE_RELEASE();
    flush_marks(&self->marks);
  }
  self->totals.bytes += size;
  self->totals.objects++;
  if (self->mode == TRACE_EPHEMERONS) gyre_wake_ephemerons(object, trace_value, self);
  if (large) {
    scan_slice(self, object, object);
  } else {
    scan_range(self, object, object + size);
  }
}

// Returns false, having marked nothing, unless the item is the start of a short and simple object.
GYRE_INLINE bool trace_common_item(tracer *self, uintptr_t object, uint8_t local_bit) {
  if (UNLIKELY(object & WORK_SLICE)) return false;
  if (is_marked_or_pending(&self->marks, object)) return true;
  // Acquire, since an ambiguous word may point at an object that is only now being published.
  const uint8_t *sides = side_of(object);
  uint8_t side = LOAD_ACQUIRE(sides);
  if (UNLIKELY((side & (GYRE_SIDE_START | local_bit)) != GYRE_SIDE_START)) return false;
  size_t granules = 0;
  do {
    if (UNLIKELY(
            granules == SHORT_GRANULES ||
            !visit_simple_granule(object + granules * GRANULE, side, trace_strong_slot, self))) {
      return false;
    }
    side = LOAD_RELAXED(&sides[++granules]);
  } while (continues_object(side));
  mark_granules(&self->marks, object, granules);
  self->totals.bytes += granules * GRANULE;
  self->totals.objects++;
  return true;
}

// Traces until its stack is empty, or until the deadline.
static void trace(tracer *shared, uint64_t deadline) {
  tracer self = *shared;
  const uint8_t local_bit = gyre_heap.local_bit;
  uintptr_t queue[PREFETCHED];
  size_t queued = 0, traced = 0;
  for (;;) {
    while (queued - traced < PREFETCHED && self.top > self.bottom) {
      uintptr_t item = queue[queued++ % PREFETCHED] = *--self.top;
      __builtin_prefetch((void *)item);
      __builtin_prefetch(side_of(item));
      __builtin_prefetch(bitmap_word(BITMAP_MARKS, item));
    }
    if (queued == traced) break;
    uintptr_t item = queue[traced++ % PREFETCHED];
    bool common = LIKELY(self.mode == TRACE_PLAIN) && trace_common_item(&self, item, local_bit);
    if (UNLIKELY(!common)) {
      *shared = self;
      trace_any_item(shared, item);
      self = *shared;
    }
    if (LIKELY(traced % CHECK_INTERVAL) && !(item & WORK_SLICE)) continue;
    if (deadline != GYRE_NEVER && gyre_now() >= deadline) break;
    if (gyre_work_is_wanted() && self.top > self.bottom)
      self.top = share_half(self.bottom, self.top);
  }
  while (traced < queued) push(&self, queue[traced++ % PREFETCHED]);
  *shared = self;
}

// Returns whether there was any.
static bool do_some_work(trace_mode mode, uint64_t deadline) {
  uintptr_t stack[STACK_CAPACITY];
  size_t count = gyre_take_work(stack, STACK_CAPACITY / 4, deadline != GYRE_NEVER);
  if (!count) return false;
  tracer self = new_tracer(stack, mode);
  self.top += count;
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

static void drain(void *unused) {
  (void)unused;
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

void gyre_shade_slots(void (*source)(gyre_slot_fn *visit, void *state)) {
  uintptr_t stack[STACK_CAPACITY];
  tracer self = new_tracer(stack, cycle_mode);
  source(trace_any_slot, &self);
  end_tracer(&self);
}

static void consider_ephemerons(gyre_slot_fn *visit, void *state) {
  (void)visit;
  gyre_consider_marked_ephemerons(trace_value, state);
}

bool gyre_has_unconsidered_ephemerons(void) {
  return cycle_mode == TRACE_PLAIN && LOAD(&met_ephemeron);
}

void gyre_drain(unsigned threads) {
  gyre_run_in_parallel(cycle_mode == TRACE_PLAIN ? threads : 1, drain, NULL);
  if (!gyre_has_unconsidered_ephemerons()) return;
  // From here on each object that is marked must be looked up as a key, so one thread does it all.
  gyre_allow_assists(false);
  drain(NULL);
  cycle_mode = TRACE_EPHEMERONS;
  gyre_shade_slots(consider_ephemerons);
  drain(NULL);
}

void gyre_begin_condemning(void) { cycle_mode = TRACE_CONDEMNED; }
