// Turning side bytes into bitmaps.

#include <gtest/gtest.h>

#include <random>

#include "arch/arch.h"

TEST(Bytes, GiveABitForEachThatHasAWantedBit) {
  constexpr size_t kWords = 5;
  alignas(64) uint8_t bytes[kWords * 64];
  std::mt19937 random(1);
  for (unsigned bits = 0; bits <= UINT8_MAX; bits++) {
    for (uint8_t &byte : bytes) byte = random() % 2 ? random() >> random() % 32 : 0;
    uint64_t found[kWords + 1] = {};
    gyre_arch_test_bytes(bytes, bits, found, kWords);
    for (size_t i = 0; i < sizeof bytes; i++) {
      ASSERT_EQ(found[i / 64] >> i % 64 & 1, (bytes[i] & bits) != 0) << i << " of " << bits;
    }
    ASSERT_EQ(found[kWords], 0U);
  }
}
