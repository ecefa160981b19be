#include "core/snapshot/snapshot.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "core/base/os.h"
#include "core/plans/hooks.h"
#include "core/plans/scheduler.h"
#include "core/roots/modules.h"
#include "core/snapshot/frames.h"
#include "core/threads/plan.h"
#include "signals/handshake.h"

static_assert(SNAPSHOT_GRANULE == GRANULE && SNAPSHOT_WORD == sizeof(gyre_word),
              "the format counts in the heap's units");

static void encode_process(gyre_snapshot *self) {
  gyre_record_text(self, program_invocation_name);
  gyre_record_number(self, getpid());
  gyre_record_number(self, time(nullptr));
  gyre_record_text(self, gyre_plan_names[gyre_settings.plan]);
  gyre_record_number(self, gyre_heap.base);
  gyre_record_number(self, BLOCK_SIZE);
  gyre_end_record(self, SECTION_PROCESS);
}

static snapshot_block_use use_of(const gyre_block *block) {
  switch (block->kind) {
    case BLOCK_SMALL:
      return block->owner ? USE_NURSERY : USE_SMALL;
    case BLOCK_LARGE:
    case BLOCK_LARGE_TAIL:
      return USE_LARGE;
    case BLOCK_EVACUATED:
      return USE_EVACUATED;
    default:
      return LOAD(&block_chunk(block)->pools[POOL_RETURNED]) & block_bit(block) ? USE_RETURNED
                                                                                : USE_FREE;
  }
}

static void encode_blocks(gyre_snapshot *self) {
  for (size_t i = 0; i < self->bitmap_words / BLOCK_BITMAP_WORDS; i++) {
    gyre_record_number(self, use_of(&gyre_heap.blocks[i]));
    gyre_end_record(self, SECTION_BLOCKS);
  }
}

static void read_heap(void *self) {
  encode_process(self);
  gyre_encode_layouts(self);
  gyre_stop_world(nullptr, GYRE_NEVER);
  gyre_list_roots(self);
  gyre_reach_objects(self);
  if (!((gyre_snapshot *)self)->out_of_memory) {
    gyre_encode_objects(self);
    gyre_encode_roots(self);
    encode_blocks(self);
  }
  gyre_resume_world();
}

static void take(void *snapshot) {
  gyre_snapshot *self = snapshot;
  self->has_hooks = !gyre_hooks.begin || gyre_hooks.begin(GYRE_CAUSE_SNAPSHOT);
  gyre_with_modules_locked(read_heap, self);
  if (self->has_hooks && gyre_hooks.end) gyre_hooks.end();
}

static void discard(gyre_snapshot *self) {
  gyre_vector *const vectors[] = {&self->record,  &self->roots,          &self->symbols,
                                  &self->reached, &self->reached_before, &self->pending,
                                  &self->places,  &self->ephemerons};
  for (size_t i = 0; i < COUNT_OF(vectors); i++) gyre_vector_free(vectors[i]);
  for (size_t i = 0; i < SECTION_COUNT; i++) gyre_vector_free(&self->sections[i]);
  gyre_table_free(&self->last_by_key);
  gyre_table_free(&self->distinct);
}

// Its frame is below the part of the stack that is scanned.
static NOINLINE void *take_and_save(void *path) {
  gyre_snapshot self = {};
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  gyre_prepare_to_unwind();
  gyre_run_as_collector(take, &self);
  int error = self.out_of_memory ? ENOMEM : gyre_save_snapshot(&self, path);
  discard(&self);
  pthread_setcancelstate(cancel_state, nullptr);
  return (void *)(intptr_t)error;
}

// From a hook, or from a handler that has interrupted Gyre, perhaps by way of exit.
static bool would_wait_for_itself(void) {
  return gyre_this_context.holds ||
         LOAD_RELAXED(&gyre_collector_lock.mutex.__data.__owner) == owner_id();
}

int gyre_write_snapshot(const char *path) {
  int error = !path ? EINVAL : !*path ? ENOENT : would_wait_for_itself() ? EDEADLK : 0;
  if (!error) {
    gyre_start();
    error = (int)(intptr_t)gyre_call_blocking(take_and_save, (void *)path);
  }
  if (error) errno = error;
  return error ? -1 : 0;
}
