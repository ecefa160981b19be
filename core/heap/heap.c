#include "core/heap/heap.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "core/base/os.h"
#include "core/base/report.h"

constexpr size_t MAX_GROWTH_CHUNKS = 32;
constexpr size_t MIN_SPAN = 1024 * MIB;

// The heap is a table too: the last, so that it has the rest of the span to grow into.
enum {
  TABLE_SIDE = BITMAP_COUNT,
  TABLE_BLOCKS,
  TABLE_CHUNKS,
  TABLE_FORWARDINGS,
  TABLE_HASHES,
  TABLE_HEAP,
  TABLE_COUNT
};

typedef struct {
  uintptr_t start;
  size_t mapped;
  size_t huge_end;  // It may have huge pages from FIRST_HUGE_BYTE up to here.
} table;

gyre_heap_layout gyre_heap;

static pthread_mutex_t growth_lock = PTHREAD_MUTEX_INITIALIZER;
static table tables[TABLE_COUNT];
static size_t max_chunks;

static size_t bytes_per_chunk(int index) {
  switch (index) {
    case TABLE_SIDE:
      return CHUNK_SIZE / GRANULE;
    case TABLE_BLOCKS:
      return CHUNK_BLOCKS * sizeof(gyre_block);
    case TABLE_CHUNKS:
      return sizeof(gyre_chunk);
    case TABLE_FORWARDINGS:
      return CHUNK_BLOCKS * sizeof(gyre_forwarding);
    case TABLE_HASHES:
      return CHUNK_SIZE / GRANULE * sizeof(uint32_t);
    case TABLE_HEAP:
      return CHUNK_SIZE;
    default:
      return CHUNK_SIZE / GRANULE / 8;
  }
}

static void advise(const table *self, size_t begin, size_t end, bool huge) {
  if (begin == end) return;
  madvise((void *)(self->start + begin), end - begin, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

static void advise_by_line(size_t begin, size_t bytes) {
  const table *self = &tables[TABLE_HEAP];
  pthread_mutex_lock(&growth_lock);
  size_t end = begin + bytes, from = clamp_size(FIRST_HUGE_BYTE, begin, end);
  size_t line = clamp_size(self->huge_end, begin, end);
  advise(self, begin, from, false);
  advise(self, from, line, true);
  advise(self, line, end, false);
  pthread_mutex_unlock(&growth_lock);
}

static bool extend_table(int index, size_t chunks) {
  table *self = &tables[index];
  size_t needed = chunks * bytes_per_chunk(index);
  bool huge = (index == TABLE_HEAP || index == TABLE_SIDE) && needed > CHUNK_SIZE;
  needed = align_up(needed, huge ? CHUNK_SIZE : gyre_page_size());
  if (needed <= self->mapped) return true;
  if (!gyre_map_at(self->start + self->mapped, needed - self->mapped)) return false;
  if (needed >= CHUNK_SIZE)
    advise(self, self->mapped < CHUNK_SIZE ? 0 : self->mapped, needed, false);
  self->mapped = needed;
  return true;
}

// Not mprotect: QEMU silently ignores MADV_DONTNEED on a range that mremap has emptied, until it is
// mapped again, and blocks that were taken for zero would not be.
bool gyre_map_afresh(uintptr_t begin, size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if (mmap((void *)begin, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) return false;
  advise_by_line(begin - gyre_heap.base, bytes);
  return true;
}

static bool extend_tables(size_t chunks) {
  if (chunks > max_chunks) return false;
  for (int index = 0; index < TABLE_COUNT; index++) {
    if ((index != TABLE_HASHES || gyre_heap.hashes) && !extend_table(index, chunks)) return false;
  }
  return true;
}

// Lays the tables out in [start, start + span), and maps the start of each.
static bool settle_in(uintptr_t start, size_t span) {
  max_chunks = min_size(MAX_CHUNKS, span / 3 * 2 / CHUNK_SIZE);
  gyre_heap.alias = start;
  start += ALIAS_SIZE + CHUNK_SIZE;
  for (int index = 0; index < TABLE_COUNT; index++) {
    tables[index] = (table){.start = start, .huge_end = FIRST_HUGE_BYTE};
    start += align_up(max_chunks * bytes_per_chunk(index), CHUNK_SIZE) + CHUNK_SIZE;
  }
  if (extend_tables(1)) return true;
  for (int index = 0; index < TABLE_COUNT; index++) {
    if (tables[index].mapped) munmap((void *)tables[index].start, tables[index].mapped);
  }
  return false;
}

// Nothing is reserved, so the heap goes where the kernel puts nothing of its own accord: far below
// the stack, the libraries and the program, and far above address 0. Sanitizers and other copies
// of Gyre may have taken the first choice.
static void find_span(void) {
  uintptr_t on_first_stack = getauxval(AT_RANDOM);  // The kernel chose this address at random.
  for (size_t span = (size_t)1 << (62 - __builtin_clzl(on_first_stack)); span >= MIN_SPAN;
       span /= 2) {
    size_t slide = align_down(hash_word(on_first_stack) % (span / 16), CHUNK_SIZE);
    if (settle_in(span + slide, span - span / 16)) return;
  }
  gyre_fatal("out of memory: the kernel gave no address space for a heap");
}

void gyre_create_heap(bool has_nurseries) {
  find_span();
  uintptr_t base = gyre_heap.base = tables[TABLE_HEAP].start;
  gyre_heap.side_bias = tables[TABLE_SIDE].start - base / GRANULE;
  for (int bitmap = 0; bitmap < BITMAP_COUNT; bitmap++) {
    gyre_heap.bitmap_bias[bitmap] = tables[bitmap].start - base / GRANULE / 8;
  }
  gyre_heap.blocks = (gyre_block *)tables[TABLE_BLOCKS].start;
  gyre_heap.chunks = (gyre_chunk *)tables[TABLE_CHUNKS].start;
  gyre_heap.forwardings = (gyre_forwarding *)tables[TABLE_FORWARDINGS].start;
  *side_of(base) = GYRE_SIDE_START;  // The barriers take NULL for an old object there.
  gyre_heap.local_bit = has_nurseries ? GYRE_SIDE_LOCAL : 0;
}

static size_t growth_step(size_t chunks) { return min_size(chunks / 8, MAX_GROWTH_CHUNKS); }

// The tables stay one chunk ahead of the heap, so that reading just past an object is safe.
bool gyre_extend_heap(size_t seen_size, size_t chunks, void (*add)(size_t first, size_t count)) {
  pthread_mutex_lock(&growth_lock);
  bool grown = gyre_heap.size > seen_size;
  size_t first = chunk_count();
  size_t count = max_size(chunks, growth_step(first));
  if (!grown && (extend_tables(first + count + 1) || extend_tables(first + (count = chunks) + 1))) {
    STORE_RELEASE(&gyre_heap.size, (first + count) * CHUNK_SIZE);
    add(first, count);
    grown = true;
  }
  pthread_mutex_unlock(&growth_lock);
  return grown;
}

bool gyre_map_hashes(void) {
  if (LOAD_ACQUIRE(&gyre_heap.hashes)) return true;
  pthread_mutex_lock(&growth_lock);
  bool mapped = extend_table(TABLE_HASHES, chunk_count());
  if (mapped) STORE_RELEASE(&gyre_heap.hashes, (uint32_t *)tables[TABLE_HASHES].start);
  pthread_mutex_unlock(&growth_lock);
  return mapped;
}

bool gyre_has_huge_pages(const gyre_chunk *chunk) {
  return chunk >= gyre_heap.chunks + FIRST_HUGE_CHUNK;
}

bool gyre_is_below_huge_line(const gyre_chunk *chunk) {
  return chunk_start(chunk) - gyre_heap.base < LOAD_RELAXED(&tables[TABLE_HEAP].huge_end);
}

// The advice is withdrawn, and the pages stay huge. Meanwhile they have a mapping of their own, so
// no change to the rest of the heap waits for one of these faults.
void gyre_bring_in_chunks(gyre_chunk *first, size_t count, void (*done)(gyre_chunk *)) {
  size_t offset = chunk_start(first) - gyre_heap.base, bytes = count * CHUNK_SIZE;
  advise(&tables[TABLE_HEAP], offset, offset + bytes, true);
  for (gyre_chunk *chunk = first; chunk < first + count; chunk++) {
    gyre_touch(chunk_start(chunk), CHUNK_SIZE);
    gyre_touch((uintptr_t)side_of(chunk_start(chunk)), CHUNK_SIZE / GRANULE);
    done(chunk);
  }
  advise_by_line(offset, bytes);
}

static void move_huge_end(int index, size_t chunks, bool raises) {
  table *self = &tables[index];
  size_t end = chunks * bytes_per_chunk(index);
  end = max_size(FIRST_HUGE_BYTE, align_down(end + (raises ? CHUNK_SIZE - 1 : 0), CHUNK_SIZE));
  if (raises ? end <= self->huge_end : end >= self->huge_end) return;
  advise(self, min_size(end, self->huge_end), max_size(end, self->huge_end), raises);
  STORE_RELAXED(&self->huge_end, end);
}

void gyre_allow_huge_pages_in(const gyre_chunk *chunk, bool and_beyond) {
  size_t end = chunk - gyre_heap.chunks + 1;
  pthread_mutex_lock(&growth_lock);
  if (end * CHUNK_SIZE > tables[TABLE_HEAP].huge_end) {
    if (and_beyond) end = min_size(end + growth_step(end), chunk_count());
    move_huge_end(TABLE_HEAP, end, true);
  }
  move_huge_end(TABLE_SIDE, end, true);
  pthread_mutex_unlock(&growth_lock);
}

void gyre_forbid_huge_pages_from(size_t chunk) {
  pthread_mutex_lock(&growth_lock);
  move_huge_end(TABLE_HEAP, chunk, false);
  move_huge_end(TABLE_SIDE, chunk, false);
  pthread_mutex_unlock(&growth_lock);
}

static void discard_table(int index, uintptr_t begin, size_t bytes) {
  size_t per_block = bytes_per_chunk(index) / CHUNK_BLOCKS;
  gyre_discard(tables[index].start + (begin - gyre_heap.base) / BLOCK_SIZE * per_block,
               bytes / BLOCK_SIZE * per_block);
}

void gyre_discard_tables(uintptr_t begin, size_t bytes) {
  for (int bitmap = 0; bitmap < BITMAP_COUNT; bitmap++) discard_table(bitmap, begin, bytes);
  discard_table(TABLE_SIDE, begin, bytes);
  if (LOAD_ACQUIRE(&gyre_heap.hashes)) discard_table(TABLE_HASHES, begin, bytes);
}
