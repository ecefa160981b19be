// Finds an instruction's address registers. Every load and store keeps its base in bits 9 to 5, and
// its index, if it has one, in bits 20 to 16. The classes are those of the manual's encoding index.

#include <string.h>

#include "arch/access.h"

enum { ZERO_REGISTER = 31 };

typedef enum { NO_BASE, BASE, BASE_AND_INDEX, USE } addressing;

// The first match counts.
static const struct {
  uint32_t mask;
  uint32_t value;
  addressing addressing;
} classes[] = {
    {0xfffffc1f, 0x3980001f, USE},             // ldrsb xzr, [base]
    {0xffc00000, 0xf9800000, NO_BASE},         // Prefetches, which never fault: scaled,
    {0xffe00c00, 0xf8800000, NO_BASE},         // unscaled,
    {0xffe00c00, 0xf8a00800, NO_BASE},         // and indexed.
    {0x3b200c00, 0x38200800, BASE_AND_INDEX},  // Register offset.
    {0x3a000000, 0x38000000, BASE},            // Immediate offset, write-back and LSE atomics.
    {0x3a000000, 0x28000000, BASE},            // Pairs.
    {0x3f000000, 0x08000000, BASE},            // Exclusive, ordered, compare-and-swap.
    {0x3f200c00, 0x19000000, BASE},            // Ordered, with an offset.
    {0xff200000, 0xd9200000, BASE},            // Memory tags.
    {0xbe000000, 0x0c000000, BASE},  // SIMD structures; a second register is only an increment.
    {0xfe006000, 0xa4006000, BASE_AND_INDEX},  // SVE contiguous loads: first-fault,
    {0xfe002000, 0xa4000000, BASE_AND_INDEX},  // indexed,
    {0xfe002000, 0xa4002000, BASE},            // and with an offset.
    {0xfe408000, 0x84408000, BASE},            // SVE load and broadcast.
    {0xffc0a000, 0x85800000, BASE},            // SVE whole-register load,
    {0xffc0a000, 0xe5800000, BASE},            // and store.
    {0xfe00c000, 0xe4004000, BASE_AND_INDEX},  // SVE contiguous stores: indexed,
    {0xfe00e000, 0xe400e000, BASE},            // and with an offset.
};

static addressing classify(uint32_t word) {
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
    if ((word & classes[i].mask) == classes[i].value) return classes[i].addressing;
  }
  return NO_BASE;
}

gyre_access gyre_arch_decode(const void *instruction) {
  uint32_t word;
  memcpy(&word, instruction, sizeof word);
  int base = bits(word, 9, 5);
  int index = bits(word, 20, 16);
  switch (classify(word)) {
    case USE:
      return use_access(base);
    case BASE:
      return ordinary_access(base, NO_REGISTER);
    case BASE_AND_INDEX:
      return ordinary_access(base, index == ZERO_REGISTER ? NO_REGISTER : index);
    default:
      return unknown_access();
  }
}
