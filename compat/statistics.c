// libgc's statistics, from Gyre's. None takes the lock, since callbacks that hold it ask for them.

#include <stdio.h>
#include <string.h>

#include "compat/compat.h"

typedef struct {
  uintptr_t heap, free, unmapped, allocated_since_cycle, allocated_before_cycle, uncollectable;
  uintptr_t cycles, extra_markers, reclaimed_since_cycle, reclaimed_before_cycle;
  uintptr_t freed_since_cycle, from_kernel;
} profile;

static uint64_t allocated_before_cycle;

void compat_note_end_of_cycle(void) {
  gyre_stats stats;
  gyre_get_stats(&stats);
  POKE(allocated_before_cycle, stats.allocated_bytes);
}

static uintptr_t excess(uintptr_t of, uintptr_t over) { return of > over ? of - over : 0; }

static profile measure(void) {
  gyre_stats stats;
  gyre_get_stats(&stats);
  uintptr_t before = PEEK(allocated_before_cycle), since = excess(stats.allocated_bytes, before);
  return (profile){.heap = stats.heap_bytes,
                   .free = excess(stats.heap_bytes, stats.live_bytes + since),
                   .allocated_since_cycle = since,
                   .allocated_before_cycle = before,
                   .cycles = PEEK(GC_gc_no),
                   .reclaimed_before_cycle = excess(before, stats.live_bytes),
                   .from_kernel = stats.heap_bytes};
}

size_t compat_bytes_in_use(void) {
  profile now = measure();
  return now.heap - now.free;
}

size_t GC_get_heap_size(void) { return measure().heap; }
GYRE_API size_t GC_get_free_bytes(void) { return measure().free; }
GYRE_API size_t GC_get_unmapped_bytes(void) { return measure().unmapped; }
GYRE_API size_t GC_get_bytes_since_gc(void) { return measure().allocated_since_cycle; }
GYRE_API size_t GC_get_expl_freed_bytes_since_gc(void) { return measure().freed_since_cycle; }
GYRE_API size_t GC_get_obtained_from_os_bytes(void) { return measure().from_kernel; }
GYRE_API size_t GC_get_memory_use(void) { return compat_bytes_in_use(); }
GYRE_API uintptr_t GC_get_gc_no(void) { return PEEK(GC_gc_no); }

GYRE_API size_t GC_get_total_bytes(void) {
  profile now = measure();
  return now.allocated_before_cycle + now.allocated_since_cycle;
}

GYRE_API void GC_get_heap_usage_safe(uintptr_t *heap, uintptr_t *free, uintptr_t *unmapped,
                                     uintptr_t *since_cycle, uintptr_t *total) {
  profile now = measure();
  if (heap) *heap = now.heap;
  if (free) *free = now.free;
  if (unmapped) *unmapped = now.unmapped;
  if (since_cycle) *since_cycle = now.allocated_since_cycle;
  if (total) *total = now.allocated_before_cycle + now.allocated_since_cycle;
}

// Members that a later version of the structure has are all ones.
GYRE_API size_t GC_get_prof_stats(void *result, size_t bytes) {
  profile now = measure();
  size_t known = bytes < sizeof now ? bytes : sizeof now;
  memcpy(memset(result, 0xff, bytes), &now, known);
  return known;
}

ALIAS(GC_get_prof_stats_unsafe, GC_get_prof_stats);

GYRE_API void GC_dump(void) {
  profile now = measure();
  fprintf(stderr, "Gyre: %lu cycles; %lu bytes of heap, %lu of them free\n", now.cycles, now.heap,
          now.free);
}

ALIAS(GC_dump_named, GC_dump);
