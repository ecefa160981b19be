// libgc's finalizers. Unlike Gyre's own, they can be ordered and replaced, their data is a root,
// they may resurrect their objects, and the program's threads run them.

#include <stdlib.h>

#include "compat/map.h"

typedef void finalizer_fn(void *object, void *data);
typedef void notifier_fn(void);

typedef enum {
  ORDER_BEFORE_REFERENTS,  // What the object leads to waits for a later cycle.
  ORDER_IGNORING_SELF,     // The same, but it may point to itself.
  ORDER_NONE,
  ORDER_LAST,  // Like the first, and it also waits for unordered ones that lead to it.
} ordering;

typedef struct {
  map_entry entry;  // Its key is the object.
  finalizer_fn *call;
  void *data;
  ordering order;
} finalizer;

VARIABLE(int, finalize_on_demand, 0)
VARIABLE(int, java_finalization, 1)
VARIABLE(notifier_fn *, finalizer_notifier, nullptr)

bool compat_finalizers_are_news;

static map registered;
static map_entry *due;
static size_t objects_on_cycles;

static void replace(void *object, finalizer wanted, finalizer_fn **old_call, void **old_data) {
  gyre_object_info info;
  finalizer *entry = nullptr;
  if (wanted.call && gyre_inspect(object, &info)) entry = compat_need(malloc(sizeof *entry));
  GC_alloc_lock();
  finalizer *old = (finalizer *)map_take(&registered, object);
  if (entry) {
    *entry = wanted;
    entry->entry.key = object;
    map_add(&registered, &entry->entry);
  }
  if (old_call) *old_call = old ? old->call : nullptr;
  if (old_data) *old_data = old ? old->data : nullptr;
  GC_alloc_unlock();
  free(old);
}

#define REGISTRATION(suffix, ordering)                                                      \
  GYRE_API void GC_register_##suffix(void *object, finalizer_fn *call, void *data,          \
                                     finalizer_fn **old_call, void **old_data) {            \
    replace(object, (finalizer){.call = call, .data = data, .order = (ordering)}, old_call, \
            old_data);                                                                      \
  }                                                                                         \
  ALIAS(GC_debug_register_##suffix, GC_register_##suffix)

REGISTRATION(finalizer, ORDER_BEFORE_REFERENTS);
REGISTRATION(finalizer_ignore_self, ORDER_IGNORING_SELF);
REGISTRATION(finalizer_no_order, ORDER_NONE);
REGISTRATION(finalizer_unreachable, ORDER_LAST);

void compat_visit_finalizers(gyre_visitor *visitor) {
  MAP_FOR_EACH(entry, &registered) gyre_visit_pinned(visitor, &((finalizer *)entry)->data);
  for (map_entry *entry = due; entry; entry = entry->next) {
    gyre_visit_pinned(visitor, &entry->key);
    gyre_visit_pinned(visitor, &((finalizer *)entry)->data);
  }
}

static bool is_dead(map_entry *entry) { return gyre_is_unmarked(entry->key); }

static bool is_dead_and_not_last(map_entry *entry) {
  return ((finalizer *)entry)->order != ORDER_LAST && is_dead(entry);
}

static void queue_and_keep(bool (*is_due)(map_entry *entry)) {
  map_entry *earlier = due;
  map_take_if(&registered, is_due, &due);
  for (map_entry *entry = due; entry != earlier; entry = entry->next) gyre_mark(entry->key);
}

void compat_queue_finalizers(void) {
  bool some_are_last = false;
  MAP_FOR_EACH(entry, &registered) {
    ordering order = ((finalizer *)entry)->order;
    if (order == ORDER_NONE || !is_dead(entry)) continue;
    gyre_mark_referents(entry->key, order == ORDER_IGNORING_SELF);
    objects_on_cycles += !is_dead(entry);
    some_are_last |= order == ORDER_LAST;
  }
  queue_and_keep(is_dead_and_not_last);
  if (some_are_last) queue_and_keep(is_dead);
  if (due) POKE(compat_finalizers_are_news, true);
}

void compat_warn_of_cycles(void) {
  if (!objects_on_cycles) return;
  compat_warn("GC Warning: %lu objects are on cycles, so their ordered finalizers cannot run\n",
              objects_on_cycles);
  objects_on_cycles = 0;
}

GYRE_API int GC_should_invoke_finalizers(void) { return PEEK(due) != nullptr; }

static bool run_one(void) {
  GC_alloc_lock();
  finalizer *entry = (finalizer *)due;
  // On this stack, the object and the data stay alive once they have left the queue.
  volatile finalizer taken = entry ? *entry : (finalizer){};
  POKE(due, taken.entry.next);
  GC_alloc_unlock();
  if (!entry) return false;
  free(entry);
  taken.call(taken.entry.key, taken.data);
  taken.entry.key = taken.data = nullptr;
  return true;
}

GYRE_API int GC_invoke_finalizers(void) {
  int count = 0;
  while (GC_should_invoke_finalizers() && run_one()) count++;
  return count;
}

// Finalizers that allocate would otherwise nest as deep as the queue is long. One that jumps out
// leaves its frame behind, so a call from further up the stack is not nested.
static void invoke_unless_nested(void) {
  static THREAD_LOCAL uintptr_t outer_frame;
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  if (frame < outer_frame) return;
  outer_frame = frame;
  GC_invoke_finalizers();
  outer_frame = 0;
}

void compat_announce_finalizers(void) {
  if (!__atomic_exchange_n(&compat_finalizers_are_news, false, __ATOMIC_RELAXED)) return;
  notifier_fn *notify = GC_get_finalizer_notifier();
  if (!GC_get_finalize_on_demand()) {
    invoke_unless_nested();
  } else if (notify) {
    notify();
  }
}
