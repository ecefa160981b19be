// Reads the output of `objdump -d`. It is C, which is optimised, because libc's listing is long.

#ifndef GYRE_TESTS_PORT_LISTING_H_
#define GYRE_TESTS_PORT_LISTING_H_

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  char file[256];      // The object that the instruction is in.
  char function[256];  // The last symbol before it, local labels aside.
  char text[256];      // Its mnemonic and operands.
  unsigned char bytes[16];
  size_t length;
} listed_instruction;

// Updates `instruction`, which starts zeroed, to the next one. False at the end of the listing.
bool read_instruction(FILE *listing, listed_instruction *instruction);

#ifdef __cplusplus
}
#endif

#endif  // GYRE_TESTS_PORT_LISTING_H_
