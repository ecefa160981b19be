// A minor collection must see every slot of an old object that may refer to a young one. A granule
// that gets one is made quiet, which both remembers it and keeps it from being logged again.
// Roots need nothing, as each minor collection reads them all.

#include "barriers/policies.h"

// Of the 32 granules from `at`.
static bool are_all_quiet(uintptr_t at) {
  uint64_t sides = side_word_at(at) & side_word_at(at + 8 * GRANULE) &
                   side_word_at(at + 16 * GRANULE) & side_word_at(at + 24 * GRANULE);
  return !(~sides & GYRE_SIDE_QUIET * EACH_BYTE);
}

// Threads may race here, but all write the same bytes, and nothing else changes an old object's.
static void remember(uintptr_t begin, uintptr_t end) {
  uintptr_t at = align_down(begin, GRANULE);
  while (at + 32 * GRANULE <= end && are_all_quiet(at)) at += 32 * GRANULE;
  for (; at + 8 * GRANULE <= end; at += 8 * GRANULE) {
    uint64_t sides = side_word_at(at), quiet = sides | GYRE_SIDE_QUIET * EACH_BYTE;
    if (sides != quiet) memcpy(side_of(at), &quiet, sizeof quiet);
  }
  for (; at < end; at += GRANULE) STORE_RELAXED(side_of(at), side_at(at) | GYRE_SIDE_QUIET);
  for (at = align_down(begin, BLOCK_SIZE); at < end; at += BLOCK_SIZE) {
    flag_block(&chunk_of(at)->remembered, block_of(at));
  }
}

static bool on_incoming_slice(gyre_thread *, const gyre_slot *first, size_t count,
                              [[maybe_unused]] const void *source) {
  if (first->traced && !in_local_object(first)) {
    remember(first->traced, first->traced + 1);
  } else if (first->side && !in_local_object(first)) {
    remember((uintptr_t)first->address, (uintptr_t)(first->address + count));
  }
  return true;
}

static void on_incoming(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  uintptr_t address = address_in(word, slot->kind);
  uintptr_t object =
      address && !(side_at(address) & GYRE_SIDE_START) ? gyre_find_object(address) : address;
  if (object && is_local(object)) on_incoming_slice(thread, slot, 1, nullptr);
}

const gyre_policy gyre_remember_policy = {
    .only_local_words = true, .incoming = on_incoming, .incoming_slice = on_incoming_slice};

static void visit_block(uintptr_t start, gyre_slot_fn *visit, void *state) {
  for (uintptr_t group = start; group < start + BLOCK_SIZE; group += 8 * GRANULE) {
    uint64_t sides = side_word_at(group);
    uint64_t local = sides * (GYRE_SIDE_QUIET / GYRE_SIDE_LOCAL);
    FOR_EACH_BIT(bit, sides & ~local & GYRE_SIDE_QUIET * EACH_BYTE) {
      uintptr_t granule = group + bit / 8 * GRANULE;
      visit_granule(granule, *side_of(granule) &= ~GYRE_SIDE_QUIET, visit, state);
    }
  }
}

void gyre_visit_remembered(gyre_slot_fn *visit, void *state) {
  FOR_EACH_CHUNK(chunk) {
    FOR_EACH_BIT(index, chunk->remembered)
    visit_block(block_start(chunk_block(chunk, index)), visit, state);
    chunk->remembered = 0;
  }
}
