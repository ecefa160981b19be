// The slow half of the binding to libgc.

#define SCHEME_ON_LIBGC 1

#include "examples/scheme/memory.h"

static void *on_out_of_memory([[maybe_unused]] size_t bytes) { out_of_memory(); }

bool run_with_collector(void *(*run)(void *), void *argument, size_t stack_bytes) {
  // To recognise every interior pointer, libgc would pad each pair to twice its size.
  GC_set_all_interior_pointers(0);
  GC_set_finalize_on_demand(1);
  GC_INIT();
  for (size_t tag = 2; tag < TAG_MASK; tag += 2) GC_register_displacement(tag);
  GC_set_oom_fn(on_out_of_memory);
  GC_set_warn_proc(GC_ignore_warn_proc);
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, stack_bytes)) {
    return false;
  }
  return !GC_pthread_create(&thread, &attributes, run, argument) &&
         !GC_pthread_join(thread, nullptr);
}

void add_roots(slot *first, size_t count) { GC_add_roots(first, first + count); }
uint32_t identity_hash(const void *object) { return (uint32_t)((uintptr_t)object >> 4); }

void *new_foreign(const foreign_type *, size_t bytes) { return GC_MALLOC(bytes); }

slot *new_foreign_buffer(size_t count) { return new_slots(count); }
void free_foreign_buffer(slot *buffer) { (void)buffer; }

void add_finalizer(void *object, void (*finalize)(void *object, void *data), void *data) {
  GC_register_finalizer_no_order(object, finalize, data, nullptr, nullptr);
}

void run_finalizers(void) { GC_invoke_finalizers(); }
void collect_garbage(void) { GC_gcollect(); }

void print_statistics(FILE *file) {
  fprintf(file, "plan libgc\ncycles %zu\nallocated_bytes %zu\nheap_bytes %zu\n",
          (size_t)GC_get_gc_no(), GC_get_total_bytes(), GC_get_heap_size());
}
