// Helpers for the ports' instruction decoders.

#ifndef GYRE_ARCH_ACCESS_H_
#define GYRE_ARCH_ACCESS_H_

#include <stdint.h>

#include "arch/arch.h"

enum { NO_REGISTER = -1 };

static inline gyre_access unknown_access(void) {
  return (gyre_access){GYRE_ACCESS_UNKNOWN, NO_REGISTER, NO_REGISTER};
}

static inline gyre_access use_access(int base) {
  return (gyre_access){GYRE_ACCESS_USE, base, NO_REGISTER};
}

static inline gyre_access ordinary_access(int base, int index) {
  return (gyre_access){GYRE_ACCESS_ORDINARY, base, index};
}

// Bits `high` down to `low` of `word`, inclusive, as the manuals number them.
static inline int bits(uint32_t word, int high, int low) {
  return (int)((word >> low) & ((2U << (high - low)) - 1));
}

#endif  // GYRE_ARCH_ACCESS_H_
