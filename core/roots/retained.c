#include "core/roots/retained.h"

#include "core/base/lock.h"
#include "core/base/table.h"

// Enough that nobody waits long while one is scanned or resized.
enum { SHARDS = 256 };

typedef struct {
  gyre_lock lock;
  gyre_table counts;
} shard;

static shard shards[SHARDS];
static uint64_t used_shards[SHARDS / 64];

size_t gyre_change_retain_count(uintptr_t object, int change) {
  size_t index = hash_word(object / BLOCK_SIZE) % SHARDS;
  shard *self = &shards[index];
  lock(&self->lock);
  if (!self->counts.capacity) FETCH_OR(&used_shards[index / 64], bit_run(index % 64, 1));
  gyre_entry *entry =
      change > 0 ? gyre_table_add(&self->counts, object) : gyre_table_find(&self->counts, object);
  size_t before = entry ? entry->value : change > 0 ? SIZE_MAX : 0;
  if (entry && !(entry->value += change)) gyre_table_remove(&self->counts, entry);
  unlock(&self->lock);
  return before;
}

static void visit_shard(shard *self, gyre_slot_fn *visit, void *state) {
  lock(&self->lock);
  for (size_t i = 0; self->counts.count && i < self->counts.capacity; i++) {
    gyre_entry *entry = &self->counts.entries[i];
    if (entry->key) visit(state, &entry->key, SLOT_AMBIGUOUS);
  }
  unlock(&self->lock);
}

void gyre_visit_retained(gyre_slot_fn *visit, void *state) {
  for (size_t word = 0; word < COUNT_OF(used_shards); word++) {
    FOR_EACH_BIT(bit, LOAD(&used_shards[word])) visit_shard(&shards[word * 64 + bit], visit, state);
  }
}
