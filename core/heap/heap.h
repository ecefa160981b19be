// The heap is one range of addresses that grows upwards. Flat tables describe its granules
// (16 bytes), blocks (32 KiB) and chunks (2 MiB), and are mapped as it grows.

#ifndef GYRE_CORE_HEAP_HEAP_H_
#define GYRE_CORE_HEAP_HEAP_H_

#include "core/base/base.h"

constexpr size_t GRANULE = GYRE_GRANULE;
constexpr size_t BLOCK_SIZE = 32 * KIB;
constexpr size_t CHUNK_SIZE = 2 * MIB;
constexpr size_t BLOCK_GRANULES = BLOCK_SIZE / GRANULE;
constexpr size_t BLOCK_BITMAP_WORDS = BLOCK_GRANULES / 64;
constexpr size_t CHUNK_BLOCKS = CHUNK_SIZE / BLOCK_SIZE;
constexpr size_t MAX_CHUNKS = 1 << 19;

// Where a batch's old pages are read while they are protected.
constexpr size_t ALIAS_SIZE = 8 * CHUNK_SIZE;

typedef enum {
  BLOCK_EMPTY,
  BLOCK_SMALL,       // Holds objects that do not reach beyond it.
  BLOCK_LARGE,       // The first block of a large object.
  BLOCK_LARGE_TAIL,  // A later one.
  BLOCK_EVACUATED,   // Its objects have moved, or are moving; see forwarding.h.
} gyre_block_kind;

// A block has one holder: a pool, a nursery, the sweeper or the compactor. Only that one writes
// the members that are not marked "anyone".
typedef struct gyre_block {
  uint8_t kind;
  bool has_traits;  // Anyone: it may have bits in the DEAD, NEWBORN or IMMOVABLE bitmap.
  bool hashed;      // Anyone: an object in it may have shown its identity hash.
  bool dirty;       // It may hold bytes that are not zero.
  uint8_t age;      // Of a local large object: the collections that it has been through.
  bool spared;      // It has been found on the stack in this one.
  bool barren;      // Its holes were too small for what its owner allocates.
  bool premarked;   // Its free granules may have marks; see core/local/premark.h.
  uint16_t free_granules, largest_hole;  // As of its last sweep.
  uint32_t epoch;                        // The last cycle that it is swept for.
  uint32_t hash_salt;
  struct gyre_thread *owner;  // Whose nursery it is in.
  struct gyre_block *next;    // In the holder's list.
  struct gyre_block *head;    // Of a tail: the large object's first block.
  size_t large_bytes;
} gyre_block;

// Blocks that nobody holds, by what can be allocated in them.
typedef enum {
  POOL_FULL,
  POOL_SMALL_HOLES,
  POOL_MEDIUM_HOLES,
  POOL_BIG_HOLES,
  POOL_EMPTY,
  POOL_RETURNED,  // Empty, and its memory is back with the kernel.
  POOL_COUNT,
} gyre_pool;

// Each mask has a bit for each block, and anyone may change it atomically.
typedef struct {
  uint64_t pools[POOL_COUNT];
  uint64_t large;       // Large objects that are not in a nursery start here.
  uint64_t weak;        // This cycle has marked a weak field or an ephemeron here.
  uint64_t remembered;  // A field here has been logged since the last minor collection.
  uint64_t candidates;  // The compactor holds these, and hopes to move their objects.
  uint64_t borrowed;    // The candidates whose memory is with the kernel.
  uint64_t batch;       // The candidates that the next rendezvous is about.
  uint64_t pinned;      // The candidates that something ambiguous points into.
  uint64_t evacuated;
  size_t last_notes;     // The compactor's list of the fields that point to the candidates.
  bool old_address_met;  // Since marking began, somebody has followed a forwarding out of it.
} gyre_chunk;

// Where an evacuated block's objects go. They keep their order, with no gaps, so a granule's place
// follows from the number of live ones before it.
typedef struct {
  uint64_t live[BLOCK_BITMAP_WORDS];
  uint16_t live_before[BLOCK_BITMAP_WORDS];
  uint16_t granules;
  uint16_t split;  // The room reserved is in two pieces; this many granules go to the first.
  uintptr_t pieces[2];
  uintptr_t old_pages;  // Where the block can be read while its batch lasts.
  uintptr_t state;      // Anyone: a gyre_copy_state, or the address of a copy in spare room.
} gyre_forwarding;

// These have a bit for each granule.
typedef enum {
  BITMAP_MARKS,     // All granules of a marked small object; the first of a large one.
  BITMAP_OVERFLOW,  // Marking work for which there was no room.
  BITMAP_LOGGED,    // The object barrier has taken this object's snapshot.
  BITMAP_DEAD,      // Kept only for finalizers.
  BITMAP_NEWBORN,   // Made by a finalizer, and reachable only from garbage so far.
  BITMAP_IMMOVABLE,
  BITMAP_COUNT,
} gyre_bitmap;

// Constant once the heap exists, but for `size` and `hashes`.
typedef struct {
  uintptr_t base;
  size_t size;
  uintptr_t side_bias;
  uintptr_t bitmap_bias[BITMAP_COUNT];
  gyre_block *blocks;
  gyre_chunk *chunks;
  gyre_forwarding *forwardings;
  uint32_t *hashes;  // For each granule, the hash that a moved object brought along, or 0.
  uintptr_t alias;
  uint8_t local_bit;  // GYRE_SIDE_LOCAL; or 0, where the plan makes nothing of that bit.
} gyre_heap_layout;

extern gyre_heap_layout gyre_heap;

// Finds room in the address space, and maps the first chunk.
void gyre_create_heap(bool has_nurseries);

// Maps at least `chunks` more, unless the heap is already larger than `seen_size`, and calls
// `add(first, count)` on the new ones. Returns false if the kernel refuses.
bool gyre_extend_heap(size_t seen_size, size_t chunks, void (*add)(size_t first, size_t count));

// Maps the table of hashes, and returns whether it could.
bool gyre_map_hashes(void);

// Small programs stay on small pages, where an untouched block costs nothing.
constexpr size_t FIRST_HUGE_CHUNK = 4;
constexpr size_t FIRST_HUGE_BYTE = FIRST_HUGE_CHUNK * CHUNK_SIZE;
// An object that fills this much of a chunk would take longer to touch in small pages.
constexpr size_t OWN_HUGE_PAGE_BYTES = CHUNK_SIZE / 2;

// Whether it may get one when it is taken whole.
bool gyre_has_huge_pages(const gyre_chunk *chunk);

// In time the kernel fills in any huge page of which a part is resident, even a part that was given
// back. So huge pages are allowed only up to a line, which takes one mapping however it moves.
// `and_beyond` moves it a step of growth further, which saves system calls.
void gyre_allow_huge_pages_in(const gyre_chunk *chunk, bool and_beyond);
void gyre_forbid_huge_pages_from(size_t chunk);
bool gyre_is_below_huge_line(const gyre_chunk *chunk);

// Makes chunks resident, as huge pages even above the line, and calls `done` on each in turn. One
// thread at a time may do so.
void gyre_bring_in_chunks(gyre_chunk *first, size_t count, void (*done)(gyre_chunk *));

// Replaces whole pages of one chunk by new, zero and writable ones. Returns whether it could.
bool gyre_map_afresh(uintptr_t begin, size_t bytes);

// Gives back the table pages that describe only these blocks, which hold nothing.
void gyre_discard_tables(uintptr_t begin, size_t bytes);

GYRE_INLINE size_t heap_size(void) { return LOAD_ACQUIRE(&gyre_heap.size); }
GYRE_INLINE size_t chunk_count(void) { return heap_size() / CHUNK_SIZE; }

// Acquire, so that before the heap exists no base is read with a size that is not its own.
GYRE_INLINE bool in_heap(uintptr_t address) {
  size_t size = heap_size();
  return address - gyre_heap.base < size;
}

GYRE_INLINE uint8_t *side_of(uintptr_t address) {
  return (uint8_t *)(gyre_heap.side_bias + address / GRANULE);
}
GYRE_INLINE uint8_t side_at(uintptr_t address) { return LOAD_RELAXED(side_of(address)); }

GYRE_INLINE gyre_block *block_of(uintptr_t address) {
  return &gyre_heap.blocks[(address - gyre_heap.base) / BLOCK_SIZE];
}
GYRE_INLINE gyre_chunk *chunk_of(uintptr_t address) {
  return &gyre_heap.chunks[(address - gyre_heap.base) / CHUNK_SIZE];
}
GYRE_INLINE size_t block_number(const gyre_block *block) { return block - gyre_heap.blocks; }
GYRE_INLINE uintptr_t block_start(const gyre_block *block) {
  return gyre_heap.base + block_number(block) * BLOCK_SIZE;
}
GYRE_INLINE gyre_chunk *block_chunk(const gyre_block *block) {
  return &gyre_heap.chunks[block_number(block) / CHUNK_BLOCKS];
}
GYRE_INLINE uint64_t block_bit(const gyre_block *block) {
  return (uint64_t)1 << block_number(block) % CHUNK_BLOCKS;
}
GYRE_INLINE gyre_block *chunk_block(const gyre_chunk *chunk, size_t index) {
  return &gyre_heap.blocks[(chunk - gyre_heap.chunks) * CHUNK_BLOCKS + index];
}
GYRE_INLINE uintptr_t chunk_start(const gyre_chunk *chunk) {
  return block_start(chunk_block(chunk, 0));
}

// Sets a block's bit in one of its chunk's masks.
GYRE_INLINE void flag_block(uint64_t *mask, const gyre_block *block) {
  if (!(LOAD_RELAXED(mask) & block_bit(block))) FETCH_OR(mask, block_bit(block));
}

#define FOR_EACH_CHUNK(chunk)                                                        \
  for (gyre_chunk *chunk = gyre_heap.chunks, *chunk##_end = (chunk) + chunk_count(); \
       (chunk) < chunk##_end; (chunk)++)

GYRE_INLINE uint64_t *bitmap_word(gyre_bitmap bitmap, uintptr_t address) {
  return (uint64_t *)(gyre_heap.bitmap_bias[bitmap] + address / (64 * GRANULE) * sizeof(uint64_t));
}
GYRE_INLINE uint64_t granule_bit(uintptr_t address) {
  return (uint64_t)1 << address / GRANULE % 64;
}
GYRE_INLINE bool test_bit(gyre_bitmap bitmap, uintptr_t address) {
  return LOAD_RELAXED(bitmap_word(bitmap, address)) & granule_bit(address);
}

// These return what the bit was.
GYRE_INLINE bool set_bit(gyre_bitmap bitmap, uintptr_t address) {
  return FETCH_OR(bitmap_word(bitmap, address), granule_bit(address)) & granule_bit(address);
}
GYRE_INLINE bool clear_bit(gyre_bitmap bitmap, uintptr_t address) {
  return FETCH_AND(bitmap_word(bitmap, address), ~granule_bit(address)) & granule_bit(address);
}

GYRE_INLINE void give_trait(gyre_bitmap trait, uintptr_t object) {
  set_bit(trait, object);
  STORE(&block_of(object)->has_traits, true);
}

#endif  // GYRE_CORE_HEAP_HEAP_H_
