#include <arm_neon.h>

#include "arch/arch.h"

void gyre_arch_test_bytes(const uint8_t *bytes, uint8_t bits, uint64_t *found, size_t words) {
  const uint8x16_t wanted = vdupq_n_u8(bits);
  const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  for (size_t word = 0; word < words; word++) {
    uint8x16_t parts[4];
#pragma GCC unroll 4
    for (int part = 0; part < 4; part++, bytes += 16) {
      parts[part] = vandq_u8(vtstq_u8(vld1q_u8(bytes), wanted), weights);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    found[word] = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }
}
