// The baseline has no vectors, so this takes eight bytes at a time.

#include "arch/arch.h"

#define EACH_BYTE (UINT64_MAX / 0xff)

void gyre_arch_test_bytes(const uint8_t *bytes, uint8_t bits, uint64_t *found, size_t words) {
  typedef uint64_t __attribute__((may_alias)) eight_bytes;
  const eight_bytes *groups = (const eight_bytes *)bytes;
  for (size_t word = 0; word < words; word++) {
    uint64_t with = 0;
    for (int part = 0; part < 8; part++) {
      uint64_t kept = *groups++ & bits * EACH_BYTE;
      uint64_t tops = (((kept & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE) | kept) & 0x80 * EACH_BYTE;
      with |= (tops >> 7) * 0x0102040810204080 >> 56 << 8 * part;
    }
    found[word] = with;
  }
}
