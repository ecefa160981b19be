// Finds an instruction's base register. No instruction has an index in a general register.

#include "arch/access.h"

enum { STACK_POINTER = 2 };
enum { LOAD = 0x03, LOAD_FP = 0x07, STORE = 0x23, STORE_FP = 0x27, ATOMIC = 0x2f };

// lb zero, 0(base)
enum { BASE_FIELD = 31 << 15, USE = LOAD };

static gyre_access decode_compressed(uint16_t parcel) {
  int quadrant = bits(parcel, 1, 0);
  int operation = bits(parcel, 15, 13);
  bool word_or_wider = operation != 0 && operation != 4;
  bool byte_or_half = operation == 4 && bits(parcel, 12, 12) == 0;  // Zcb
  if (quadrant == 0 && (word_or_wider || byte_or_half)) {
    return ordinary_access(8 + bits(parcel, 9, 7), NO_REGISTER);
  }
  if (quadrant == 2 && word_or_wider) return ordinary_access(STACK_POINTER, NO_REGISTER);
  return unknown_access();
}

gyre_access gyre_arch_decode(const void *instruction) {
  const uint16_t *parcels = instruction;  // An instruction is aligned to two bytes only.
  if (bits(parcels[0], 1, 0) != 3) return decode_compressed(parcels[0]);

  uint32_t word = (uint32_t)parcels[1] << 16 | parcels[0];
  int base = bits(word, 19, 15);
  if ((word & ~BASE_FIELD) == USE) return use_access(base);
  switch (bits(word, 6, 0)) {
    case LOAD:
    case LOAD_FP:  // Vector loads and stores share these opcodes.
    case STORE:
    case STORE_FP:
    case ATOMIC:
      return ordinary_access(base, NO_REGISTER);
    default:
      return unknown_access();
  }
}
