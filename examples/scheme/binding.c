// The slow half of the binding to Gyre.

#include <inttypes.h>
#include <stdlib.h>

#include "examples/scheme/memory.h"

// The last stage runs under any plan, so it leaves the choice to GYRE_PLAN.
static const gyre_plan_id plan_of_stage[] = {
    [1] = GYRE_PLAN_CONSERVATIVE,
    [2] = GYRE_PLAN_GENERATIONAL,
    [3] = GYRE_PLAN_DEFAULT,
};

static void on_out_of_memory([[maybe_unused]] size_t bytes, [[maybe_unused]] const char *message) {
  out_of_memory();
}

bool run_with_collector(void *(*run)(void *), void *argument, size_t stack_bytes) {
  gyre_configure(&(gyre_options){
      .plan = plan_of_stage[SCHEME_STAGE],
      .manual_finalizers = true,
      .tagging = {.tag_mask = IMMEDIATE_BIT, .address_mask = ~(uintptr_t)TAG_MASK},
  });
  gyre_set_out_of_memory_handler(on_out_of_memory);
  pthread_attr_t attributes;
  pthread_t thread;
  return !pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, stack_bytes) &&
         !gyre_thread_create(&thread, &attributes, run, argument) && !pthread_join(thread, nullptr);
}

#if SCHEME_STAGE >= 2

void add_roots(slot *first, size_t count) { GYRE_ADD_ROOTS(first, count); }
void *new_foreign(const foreign_type *type, size_t bytes) { return gyre_alloc_traced(type, bytes); }
slot *new_foreign_buffer(size_t count) { return calloc(count, sizeof(slot)); }
void free_foreign_buffer(slot *buffer) { free(buffer); }

#else

void add_roots(slot *first, size_t count) {
  gyre_add_conservative_roots(first, count * sizeof(slot));
}

void *new_foreign(const foreign_type *, size_t bytes) { return gyre_alloc_conservative(bytes); }

slot *new_foreign_buffer(size_t count) { return new_slots(count); }
void free_foreign_buffer(slot *buffer) { (void)buffer; }

#endif

uint32_t identity_hash(const void *object) { return gyre_identity_hash(object); }

void add_finalizer(void *object, void (*finalize)(void *object, void *data), void *data) {
  gyre_add_finalizer(object, finalize, data);
}

void run_finalizers(void) { gyre_run_finalizers(); }
void collect_garbage(void) { gyre_collect(); }

void print_statistics(FILE *file) {
  gyre_stats stats;
  gyre_get_stats(&stats);
  fprintf(file, "plan %s\n", gyre_get_specification(GYRE_PLAN_DEFAULT)->plan_name);
#define PRINT(name) fprintf(file, #name " %" PRIu64 "\n", stats.name)
  PRINT(cycles);
  PRINT(local_collections);
  PRINT(objects_moved);
  PRINT(barrier_faults);
  PRINT(finalizers_run);
  PRINT(allocated_bytes);
  PRINT(heap_bytes);
  PRINT(max_pause_ns);
}
