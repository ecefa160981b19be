#include "core/heap/runs.h"

#include "core/base/os.h"
#include "core/base/report.h"
#include "core/heap/object.h"

// For each chunk, how many lengths of run are known not to start in it, counting down from a whole
// chunk. Such a run ends in the next chunk at the latest. The second row counts returned blocks in.
static uint8_t (*ruled_out)[MAX_CHUNKS + sizeof(eight_bytes)];

void gyre_create_run_index(void) {
  ruled_out = gyre_map(2 * sizeof *ruled_out);
  if (!ruled_out) gyre_no_memory_for("the heap's tables");
}

void gyre_reconsider_runs_in(size_t chunk) {
  for (int row = 0; row < 2; row++) {
    for (size_t index = chunk ? chunk - 1 : 0; index <= chunk; index++) {
      if (LOAD(&ruled_out[row][index])) STORE(&ruled_out[row][index], 0);
    }
  }
}

static uint64_t empty_blocks(size_t chunk, bool with_returned) {
  if (chunk >= chunk_count()) return 0;
  uint64_t *pools = gyre_heap.chunks[chunk].pools;
  return LOAD(&pools[POOL_EMPTY]) | (with_returned ? LOAD(&pools[POOL_RETURNED]) : 0);
}

// Returns the lowest run that starts in `*chunk`, or 0. It advances `*chunk` over the whole chunks
// of a run that falls short.
static size_t run_from(size_t *chunk, size_t count, bool with_returned) {
  uint64_t empty = empty_blocks(*chunk, with_returned);
  uint64_t starts = count <= CHUNK_BLOCKS ? run_starts(empty, count) : 0;
  if (starts) return *chunk * CHUNK_BLOCKS + lowest_bit(starts);
  size_t length = ~empty ? (size_t)__builtin_clzll(~empty) : CHUNK_BLOCKS;
  size_t first = (*chunk + 1) * CHUNK_BLOCKS - length;
  for (; length; length += CHUNK_BLOCKS, ++*chunk) {
    empty = empty_blocks(*chunk + 1, with_returned);
    if (length + (~empty ? lowest_bit(~empty) : CHUNK_BLOCKS) >= count) return first;
    if (~empty) break;
  }
  return 0;
}

// The first chunk from `chunk` on with fewer than `lengths` ruled out, or one beyond the heap.
static size_t next_possible(const uint8_t *row, size_t chunk, size_t lengths) {
  for (;; chunk += sizeof(eight_bytes)) {
    uint64_t eight = load_eight_bytes(row + chunk);
    uint64_t possible = ~(eight + (0x80 - lengths) * EACH_BYTE) & 0x80 * EACH_BYTE;
    if (possible) return chunk + lowest_bit(possible) / 8;
  }
}

size_t gyre_find_run(size_t count, bool with_returned) {
  uint8_t *row = ruled_out[with_returned];
  size_t shortened = min_size(count, CHUNK_BLOCKS), lengths = CHUNK_BLOCKS + 1 - shortened;
  for (size_t chunk = 0; (chunk = next_possible(row, chunk, lengths)) < chunk_count(); chunk++) {
    if (!run_from(&(size_t){chunk}, shortened, with_returned)) {
      STORE(&row[chunk], lengths);
      // Whoever added blocks since the first look may have reconsidered too early.
      if (!run_from(&(size_t){chunk}, shortened, with_returned)) continue;
      STORE(&row[chunk], 0);
    }
    size_t first = run_from(&chunk, count, with_returned);
    if (first) return first;
  }
  return 0;
}
