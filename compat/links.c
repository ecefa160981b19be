// Disappearing links: words that are zeroed when an object dies. A short link goes before
// finalizers have kept anything, and a long one after.

#include <stdlib.h>

#include "compat/map.h"

typedef struct {
  map_entry entry;  // Its key is the word's address.
  const void *object;
} link_entry;

static map short_links, long_links;
static map_entry *cleared;

static int add(map *links, void **word, const void *object, const char *call) {
  if (!word || (uintptr_t)word % sizeof *word) compat_stop(call, "was given no aligned word");
  GC_alloc_lock();
  link_entry *link = (link_entry *)map_find(links, word);
  int result = link ? RESULT_DUPLICATE : RESULT_SUCCESS;
  if (!link && (link = malloc(sizeof *link))) {
    link->entry.key = word;
    map_add(links, &link->entry);
  }
  if (link) link->object = object;
  GC_alloc_unlock();
  return link ? result : RESULT_NO_MEMORY;
}

static int drop(map *links, void **word) {
  GC_alloc_lock();
  map_entry *entry = map_take(links, word);
  GC_alloc_unlock();
  bool found = entry;
  free(entry);
  return found;
}

static int move(map *links, void **from, void **to) {
  GC_alloc_lock();
  int result = !map_find(links, from)              ? RESULT_NOT_FOUND
               : from != to && map_find(links, to) ? RESULT_DUPLICATE
                                                   : RESULT_SUCCESS;
  if (result == RESULT_SUCCESS) {
    map_entry *entry = map_take(links, from);
    entry->key = to;
    map_add(links, entry);
  }
  GC_alloc_unlock();
  return result;
}

GYRE_API int GC_general_register_disappearing_link(void **word, const void *object) {
  return add(&short_links, word, object, __func__);
}

GYRE_API int GC_register_disappearing_link(void **word) {
  return add(&short_links, word, word, __func__);
}

GYRE_API int GC_register_long_link(void **word, const void *object) {
  return add(&long_links, word, object, __func__);
}

GYRE_API int GC_unregister_disappearing_link(void **word) { return drop(&short_links, word); }
GYRE_API int GC_unregister_long_link(void **word) { return drop(&long_links, word); }
GYRE_API int GC_move_long_link(void **from, void **to) { return move(&long_links, from, to); }
GYRE_API int GC_move_disappearing_link(void **from, void **to) {
  return move(&short_links, from, to);
}

static bool clear_if_dead(map_entry *entry) {
  if (!gyre_is_unmarked(((link_entry *)entry)->object)) return false;
  *(void **)entry->key = nullptr;
  return true;
}

static bool is_in_dead_object(map_entry *entry) { return gyre_is_unmarked(entry->key); }

void compat_clear_short_links(void) { map_take_if(&short_links, clear_if_dead, &cleared); }

void compat_clear_long_links(void) {
  map_take_if(&long_links, clear_if_dead, &cleared);
  map_take_if(&long_links, is_in_dead_object, &cleared);
  map_take_if(&short_links, is_in_dead_object, &cleared);
}

void compat_free_cleared_links(void) {
  for (map_entry *entry; (entry = cleared); free(entry)) cleared = entry->next;
}
