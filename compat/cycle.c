// When to collect, and what this layer does in each cycle.

#include "compat/compat.h"

typedef enum {
  EVENT_START,
  EVENT_MARK_START,
  EVENT_MARK_END,
  EVENT_RECLAIM_START,
  EVENT_RECLAIM_END,
  EVENT_END,
  EVENT_STOPPING,
  EVENT_STOPPED,
  EVENT_RESUMING,
  EVENT_RESUMED,
} event;

typedef void event_fn(event);
typedef void start_fn(void);
typedef void resize_fn(uintptr_t bytes);

SETTING(event_fn *, on_collection_event, nullptr)
SETTING(start_fn *, start_callback, nullptr)
SETTING(int, disable_automatic_collection, 0)
VARIABLE(resize_fn *, on_heap_resize, nullptr)

int GC_dont_gc;
uintptr_t GC_gc_no;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t least_heap;  // The program has asked for this much, so it may fill it.
static bool in_snapshot;   // Under the lock. The program is not told of one.

void GC_alloc_lock(void) { pthread_mutex_lock(&lock); }
void GC_alloc_unlock(void) { pthread_mutex_unlock(&lock); }

// Before Gyre's own handlers, so that fork takes the locks in the order that a cycle does.
__attribute__((constructor(101))) static void guard_fork(void) {
  pthread_atfork(GC_alloc_lock, GC_alloc_unlock, GC_alloc_unlock);
}

GYRE_API void *GC_call_with_alloc_lock(void *(*call)(void *), void *argument) {
  GC_alloc_lock();
  void *result = call(argument);
  GC_alloc_unlock();
  return result;
}

static void report(event first, event second) {
  event_fn *listener = GC_get_on_collection_event();
  if (!listener || in_snapshot) return;
  listener(first);
  listener(second);
}

// A program with one thread may count on there being no collection while it does not allocate.
static bool is_wanted(gyre_cycle_cause cause) {
  if (GC_dont_gc || cause == GYRE_CAUSE_IDLE) return false;
  if (cause == GYRE_CAUSE_REQUEST) return true;
  if (GC_get_disable_automatic_collection()) return false;
  gyre_options options;
  gyre_get_options(&options);
  return cause == GYRE_CAUSE_NO_MEMORY || options.stress || compat_bytes_in_use() >= least_heap;
}

static bool begin(gyre_cycle_cause cause) {
  GC_alloc_lock();
  in_snapshot = cause == GYRE_CAUSE_SNAPSHOT;
  if (!in_snapshot && !is_wanted(cause)) {
    GC_alloc_unlock();
    return false;
  }
  start_fn *started = GC_get_start_callback();
  if (started && !in_snapshot) started();
  compat_enter_coroutine();
  report(EVENT_START, EVENT_STOPPING);
  return true;
}

static void visit_roots(gyre_visitor *visitor) {
  report(EVENT_STOPPED, EVENT_MARK_START);
  compat_visit_roots(visitor);
  compat_visit_finalizers(visitor);
}

static void after_marking(void) {
  compat_clear_short_links();
  compat_queue_finalizers();
  compat_clear_long_links();
  POKE(GC_gc_no, GC_gc_no + 1);
  report(EVENT_MARK_END, EVENT_RESUMING);
}

static void report_size(void) {
  static size_t reported;
  resize_fn *resized = GC_get_on_heap_resize();
  if (resized && reported != GC_get_heap_size()) resized(reported = GC_get_heap_size());
}

static void end(void) {
  report(EVENT_RESUMED, EVENT_RECLAIM_START);
  compat_leave_coroutine();
  compat_free_cleared_links();
  if (!in_snapshot) compat_note_end_of_cycle();
  compat_warn_of_cycles();
  report_size();
  report(EVENT_RECLAIM_END, EVENT_END);
  GC_alloc_unlock();
}

void compat_join_cycles(void) {
  static const gyre_cycle_hooks hooks = {begin, visit_roots, compat_visit_static_data,
                                         after_marking, end};
  gyre_set_cycle_hooks(&hooks);
}

GYRE_API void GC_gcollect(void) {
  gyre_collect();
  compat_announce_finalizers();
}

ALIAS(GC_gcollect_and_unmap, GC_gcollect);

// A cycle that has begun is never given up.
GYRE_API int GC_try_to_collect(int (*should_stop)(void)) {
  if (PEEK(GC_dont_gc) || should_stop()) return 0;
  GC_gcollect();
  return 1;
}

// No cycle is ever partly done.
GYRE_API int GC_collect_a_little(void) {
  compat_announce_finalizers();
  return 0;
}

static void count_disabling(int change) {
  GC_alloc_lock();
  POKE(GC_dont_gc, GC_dont_gc + change);
  GC_alloc_unlock();
}

GYRE_API void GC_disable(void) { count_disabling(1); }
GYRE_API void GC_enable(void) { count_disabling(-1); }
GYRE_API int GC_is_disabled(void) { return PEEK(GC_dont_gc) != 0; }
GYRE_API void GC_set_max_heap_size(uintptr_t bytes) { gyre_set_max_heap(bytes); }

int GC_expand_hp(size_t bytes) {
  gyre_options options;
  gyre_get_options(&options);
  GC_alloc_lock();
  size_t size = GC_get_heap_size() > least_heap ? GC_get_heap_size() : least_heap;
  bool fits = size <= options.max_heap && bytes <= options.max_heap - size;
  if (fits) least_heap = size + bytes;
  GC_alloc_unlock();
  return fits;
}
