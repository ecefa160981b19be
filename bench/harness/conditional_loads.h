// The usual read barrier, to compare with the recording one: test a flag, then the object's block,
// then relocate and heal. It takes no faults.

#ifndef GYRE_BENCH_HARNESS_CONDITIONAL_LOADS_H_
#define GYRE_BENCH_HARNESS_CONDITIONAL_LOADS_H_

#include "core/heap/forwarding.h"

uintptr_t relocate_and_heal(gyre_word *field, uintptr_t old);

// The load comes first: from then on a register holds the word, and a rendezvous pins its object.
GYRE_INLINE uintptr_t load_conditionally(const void *field) {
  uintptr_t word = *(const volatile gyre_word *)field;
  if (GYRE_UNLIKELY(gyre_old_addresses_in_use) && word && GYRE_UNLIKELY(is_old_address(word))) {
    return relocate_and_heal((gyre_word *)field, word);
  }
  return word;
}

#endif  // GYRE_BENCH_HARNESS_CONDITIONAL_LOADS_H_
