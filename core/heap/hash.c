#include "core/heap/hash.h"

#include "core/base/report.h"

static uint32_t *entry_of(uintptr_t object) {
  return &gyre_heap.hashes[(object - gyre_heap.base) / GRANULE];
}

// An entry may be left from an earlier object, and serves this one just as well. The salt keeps the
// objects that have moved from one address from all having one hash.
uint32_t gyre_hash_of(uintptr_t object) {
  if (!gyre_map_hashes()) gyre_no_memory_for("the table of identity hashes");
  gyre_block *block = block_of(object);
  if (!LOAD_RELAXED(&block->hashed)) STORE_RELAXED(&block->hashed, true);
  uint32_t hash = *entry_of(object);
  if (!hash) hash = (uint32_t)hash_word(object + ((uint64_t)block->hash_salt << 44));
  return hash ? hash : 1;
}

void gyre_move_hash(uintptr_t from, uintptr_t to) {
  *entry_of(to) = gyre_hash_of(from);
  STORE_RELAXED(&block_of(to)->hashed, true);
}
