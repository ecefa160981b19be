#include <emmintrin.h>

#include "arch/arch.h"

void gyre_arch_test_bytes(const uint8_t *bytes, uint8_t bits, uint64_t *found, size_t words) {
  const __m128i *vectors = (const __m128i *)bytes, wanted = _mm_set1_epi8((char)bits);
  for (size_t word = 0; word < words; word++) {
    uint64_t without = 0;
#pragma GCC unroll 4
    for (int part = 0; part < 4; part++) {
      __m128i none = _mm_cmpeq_epi8(_mm_and_si128(*vectors++, wanted), _mm_setzero_si128());
      without |= (uint64_t)_mm_movemask_epi8(none) << 16 * part;
    }
    found[word] = ~without;
  }
}
