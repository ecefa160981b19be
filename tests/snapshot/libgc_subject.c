// A program that knows only libgc's interface.

#include <stdlib.h>

void *GC_malloc(size_t bytes);
void *GC_malloc_uncollectable(size_t bytes);
void GC_exclude_static_roots(void *begin, void *end);
void GC_set_start_callback(void (*callback)(void));

static void *volatile list, *volatile excluded;

int main(void) {
  GC_exclude_static_roots((void *)&excluded, (void *)(&excluded + 1));
  excluded = GC_malloc(200);
  GC_malloc_uncollectable(100);
  for (int i = 0; i < 100; i++) {
    void **first = GC_malloc(40);
    *first = list;
    list = first;
  }
  GC_set_start_callback(abort);  // A snapshot is no collection.
}
