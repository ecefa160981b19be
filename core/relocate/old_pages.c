#include "core/relocate/old_pages.h"

#include <errno.h>
#include <sys/mman.h>

#include "core/base/os.h"
#include "core/heap/forwarding.h"
#include "core/heap/pools.h"
#include "core/heap/sweep.h"

// Each may take two of the kernel's 65,530 mappings.
enum { MAX_PROTECTED_RANGES = 2048 };

static uintptr_t run_start(const gyre_chunk *chunk, uint64_t run) {
  return block_start(chunk_block(chunk, lowest_bit(run)));
}
static size_t run_bytes(uint64_t run) { return count_bits(run) * BLOCK_SIZE; }

bool gyre_can_protect(void) {
  size_t ranges = 0;
  uint64_t carry = 0;
  FOR_EACH_CHUNK(chunk) {
    if (chunk->evacuated) ranges += count_bits(chunk->evacuated & ~(chunk->evacuated << 1 | carry));
    carry = chunk->evacuated >> 63;
  }
  // The alias area is not reserved, and moving pages there would replace whatever had come.
  if (ranges >= MAX_PROTECTED_RANGES || !gyre_map_at(gyre_heap.alias, ALIAS_SIZE)) return false;
  gyre_drop_alias();
  return true;
}

// Returns how many bytes it moved. On all but recent kernels a range must lie in one mapping, and
// mappings that were apart at a fork never merge again, so a range that spans two is halved.
static size_t move_pages(uintptr_t from, uintptr_t to, size_t bytes) {
  const size_t page = gyre_page_size();
  size_t done = 0;
  for (size_t piece = bytes; done < bytes;) {
    if (mremap((void *)(from + done), piece, piece,
               MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP,
               (void *)(to + done)) != MAP_FAILED) {
      done += piece;
      piece = bytes - done;
    } else if (errno != EFAULT || !(piece = align_down(piece / 2, page))) {
      break;
    }
  }
  return done;
}

bool gyre_protect_run(gyre_chunk *chunk, uint64_t run, size_t position) {
  uintptr_t start = run_start(chunk, run);
  uintptr_t alias = gyre_heap.alias + position * CHUNK_SIZE + start % CHUNK_SIZE;
  size_t bytes = run_bytes(run);
  size_t moved = move_pages(start, alias, bytes);
  if (moved < bytes || mprotect((void *)start, bytes, PROT_NONE) != 0) {
    // It may have done a part.
    if (moved && !gyre_map_afresh(start, moved)) {
      mprotect((void *)start, moved, PROT_READ | PROT_WRITE);
    }
    memcpy((void *)start, (void *)alias, moved);
    gyre_discard_blocks(chunk, run & chunk->borrowed);  // The copy has touched them.
    return false;
  }
  FOR_EACH_BIT(index, run) {
    gyre_block *block = chunk_block(chunk, index);
    forwarding_of(block)->old_pages = alias + (block_start(block) - start);
  }
  return true;
}

void gyre_evacuate(gyre_chunk *chunk, uint64_t blocks) {
  FOR_EACH_BIT(index, blocks) STORE_RELEASE(&chunk_block(chunk, index)->kind, BLOCK_EVACUATED);
  STORE_RELAXED(&chunk->candidates, chunk->candidates & ~blocks);
  STORE_RELAXED(&chunk->evacuated, chunk->evacuated | blocks);
  gyre_old_addresses_in_use = true;
}

void gyre_erase_evacuated(gyre_chunk *chunk, uint64_t blocks) {
  FOR_EACH_RUN(run, blocks) {
    gyre_discard_and_zero((uintptr_t)side_of(run_start(chunk, run)), run_bytes(run) / GRANULE);
    gyre_discard_tables(run_start(chunk, run), run_bytes(run));
  }
  gyre_count_evacuated(chunk, blocks);
}

void gyre_discard_blocks(gyre_chunk *chunk, uint64_t blocks) {
  FOR_EACH_RUN(run, blocks) gyre_discard(run_start(chunk, run), run_bytes(run));
}

void gyre_drop_alias(void) { munmap((void *)gyre_heap.alias, ALIAS_SIZE); }

void gyre_watch_old_addresses(void) {
  FOR_EACH_CHUNK(chunk) STORE_RELAXED(&chunk->old_address_met, false);
}

static void discard_forwardings(const gyre_chunk *chunk, uint64_t run) {
  gyre_discard((uintptr_t)forwarding_of(chunk_block(chunk, lowest_bit(run))),
               count_bits(run) * sizeof(gyre_forwarding));
}

static void release_run(gyre_chunk *chunk, uint64_t run) {
  if (!gyre_map_afresh(run_start(chunk, run), run_bytes(run))) return;
  discard_forwardings(chunk, run);
  STORE_RELAXED(&chunk->evacuated, chunk->evacuated & ~run);
  gyre_free_returned_blocks(chunk, run);
}

void gyre_release_old_addresses(void) {
  bool in_use = false;
  FOR_EACH_CHUNK(chunk) {
    if (!LOAD_RELAXED(&chunk->old_address_met)) {
      FOR_EACH_RUN(run, chunk->evacuated) release_run(chunk, run);
    }
    in_use |= chunk->evacuated != 0;
  }
  gyre_old_addresses_in_use = in_use;
}

void gyre_free_evacuated(void) {
  FOR_EACH_CHUNK(chunk) {
    FOR_EACH_RUN(run, chunk->evacuated) discard_forwardings(chunk, run);
    uint64_t held = gyre_put_back_borrowed_blocks(chunk, chunk->evacuated);
    FOR_EACH_RUN(run, held) {
      memset(side_of(run_start(chunk, run)), 0, run_bytes(run) / GRANULE);
      if (gyre_settings.verify) memset((void *)run_start(chunk, run), POISON, run_bytes(run));
      gyre_free_blocks(chunk_block(chunk, lowest_bit(run)), count_bits(run));
    }
    chunk->evacuated = 0;
  }
  gyre_old_addresses_in_use = false;
}
