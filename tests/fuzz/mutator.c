// libFuzzer starts from an empty input and grows it slowly, so a short run would test little. Any
// bytes are a valid input to these fuzzers, so one in four is made afresh, at full length.

#include "tests/fuzz/fuzzer.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  if (size > 1 && seed % 4) return LLVMFuzzerMutate(data, size, max_size);
  for (size_t i = 0; i < max_size; i++) data[i] = (uint8_t)(rand_r(&seed) >> 8);
  return max_size;
}
