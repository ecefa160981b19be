#include "core/heap/forwarding.h"

volatile uint32_t gyre_old_addresses_in_use;

uintptr_t gyre_follow(uintptr_t address) {
  while (is_old_address(address)) {
    const gyre_forwarding *forwarding = forwarding_of(block_of(address));
    size_t word = address % BLOCK_SIZE / GRANULE / 64;
    if (!(forwarding->live[word] & granule_bit(address))) return 0;
    // Relaxed: the collector reads it only after a handshake with this thread.
    bool *met = &chunk_of(address)->old_address_met;
    if (!LOAD_RELAXED(met)) STORE_RELAXED(met, true);
    uintptr_t state = LOAD_ACQUIRE(&forwarding->state);
    if (state < COPY_DONE) break;
    size_t rank = forwarding->live_before[word] +
                  count_bits(forwarding->live[word] & (granule_bit(address) - 1));
    uintptr_t granule = state != COPY_DONE ? state + rank * GRANULE
                        : rank < forwarding->split
                            ? forwarding->pieces[0] + rank * GRANULE
                            : forwarding->pieces[1] + (rank - forwarding->split) * GRANULE;
    address = granule + address % GRANULE;
  }
  return address;
}

uintptr_t gyre_followed_word(uintptr_t word, gyre_slot_kind kind) {
  uintptr_t address = kind == SLOT_AMBIGUOUS ? 0 : address_in(word, kind);
  uintptr_t current = address ? gyre_follow(address) : 0;
  return current ? word + (current - address) : word;
}

void gyre_heal(void *, gyre_word *slot, gyre_slot_kind kind) {
  uintptr_t word = LOAD_RELAXED(slot), healed = gyre_followed_word(word, kind);
  if (healed != word) COMPARE_AND_SWAP(slot, word, healed);
}
