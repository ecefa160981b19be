// Usage: malloc_loop SCALE
// Calls GC_malloc in a loop, through the shared library. The last thousand objects are live.

#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIVE = 1024, OBJECTS_PER_SCALE = 1000000 };

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  GC_INIT();
  static size_t *ring[LIVE];
  size_t count = strtoul(argv[1], nullptr, 10) * OBJECTS_PER_SCALE, sum = 0;
  for (size_t i = 0; i < count; i++) {
    size_t **place = &ring[i % LIVE];
    if (*place) sum += **place;
    *place = GC_MALLOC((2 + i % 4) * sizeof(size_t));
    **place = i;
  }
  printf("%zu\n", sum);
  return 0;
}
