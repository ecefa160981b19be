// Roots beyond stacks: added ranges, static data less what is excluded, uncollectable objects, and
// what the program's hook pushes.

#include <stdlib.h>

#include "compat/map.h"

typedef struct range {
  const char *begin, *end;
  struct range *next;
} range;

typedef void push_fn(void);

static void push_nothing(void) {}

VARIABLE(push_fn *, push_other_roots, push_nothing)

static range *added, *excluded;  // The second is in order of address.
static map uncollectables;
static gyre_visitor *pushing;

static void insert(range **link, const char *begin, const char *end) {
  range *new_range = compat_need(malloc(sizeof *new_range));
  *new_range = (range){begin, end, *link};
  *link = new_range;
}

static void remove_within(range **link, uintptr_t begin, uintptr_t end) {
  GC_alloc_lock();
  for (range *at; (at = *link);) {
    if ((uintptr_t)at->begin >= begin && (uintptr_t)at->end <= end) {
      *link = at->next;
      free(at);
    } else {
      link = &at->next;
    }
  }
  GC_alloc_unlock();
}

GYRE_API void GC_add_roots(const char *begin, const char *end) {
  GC_alloc_lock();
  range *same = added;
  while (same && same->begin != begin) same = same->next;
  if (!same) {
    insert(&added, begin, end);
  } else if (end > same->end) {
    same->end = end;
  }
  GC_alloc_unlock();
}

GYRE_API void GC_remove_roots(void *begin, void *end) {
  remove_within(&added, (uintptr_t)begin, (uintptr_t)end);
}

GYRE_API void GC_clear_roots(void) { remove_within(&added, 0, UINTPTR_MAX); }

GYRE_API void GC_exclude_static_roots(const char *begin, const char *end) {
  GC_alloc_lock();
  range **link = &excluded;
  while (*link && (*link)->begin < begin) link = &(*link)->next;
  insert(link, begin, end);
  GC_alloc_unlock();
}

GYRE_API void GC_clear_exclusion_table(void) { remove_within(&excluded, 0, UINTPTR_MAX); }

void compat_visit_static_data(gyre_visitor *visitor, const char *begin, const char *end) {
  for (const range *gap = excluded; gap && gap->begin < end; gap = gap->next) {
    if (gap->end <= begin) continue;
    gyre_visit_pinned_range(visitor, begin, gap->begin);
    begin = gap->end;
  }
  gyre_visit_pinned_range(visitor, begin, end);
}

static gyre_visitor *visitor_for(const char *call) {
  if (!pushing) compat_stop(call, "works only in the hook of GC_set_push_other_roots");
  return pushing;
}

GYRE_API void GC_push_all(void *begin, void *end) {
  gyre_visit_pinned_range(visitor_for(__func__), begin, end);
}

// It keeps what the object leads to as well.
GYRE_API void GC_set_mark_bit(void *object) { gyre_visit_pinned(visitor_for(__func__), &object); }

ALIAS(GC_push_all_eager, GC_push_all);
ALIAS(GC_push_conditional, GC_push_all);

void compat_visit_roots(gyre_visitor *visitor) {
  for (const range *at = added; at; at = at->next) {
    compat_visit_static_data(visitor, at->begin, at->end);
  }
  MAP_FOR_EACH(entry, &uncollectables) gyre_visit_pinned(visitor, &entry->key);
  pushing = visitor;
  if (GC_push_other_roots) GC_push_other_roots();
  pushing = nullptr;
}

bool compat_make_uncollectable(void *object) {
  if (compat_is_uncollectable(object)) return true;
  map_entry *entry = malloc(sizeof *entry);
  if (!entry) return false;
  GC_alloc_lock();
  entry->key = object;
  map_add(&uncollectables, entry);
  GC_alloc_unlock();
  return true;
}

bool compat_is_uncollectable(const void *object) {
  if (!PEEK(uncollectables.count)) return false;
  GC_alloc_lock();
  bool found = map_find(&uncollectables, object);
  GC_alloc_unlock();
  return found;
}

void compat_make_collectable(const void *object) {
  if (!PEEK(uncollectables.count)) return;
  GC_alloc_lock();
  map_entry *entry = map_take(&uncollectables, object);
  GC_alloc_unlock();
  free(entry);
}
