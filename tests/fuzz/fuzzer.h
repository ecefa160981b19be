// What libFuzzer calls, and how a fuzzer fails.

#ifndef GYRE_TESTS_FUZZ_FUZZER_H_
#define GYRE_TESTS_FUZZ_FUZZER_H_

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                          \
  do {                                                                              \
    if (!(condition)) {                                                             \
      fprintf(stderr, "%s:%d: %s does not hold\n", __FILE__, __LINE__, #condition); \
      abort();                                                                      \
    }                                                                               \
  } while (0)

#endif  // GYRE_TESTS_FUZZ_FUZZER_H_
