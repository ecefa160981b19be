#include "tests/port/listing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The encoding is printed as hexadecimal groups, each a little-endian number.
static void read_encoding(const char *groups, listed_instruction *instruction) {
  instruction->length = 0;
  while (isxdigit(*groups)) {
    char *end;
    unsigned long value = strtoul(groups, &end, 16);
    for (; groups < end && instruction->length < sizeof instruction->bytes; groups += 2) {
      instruction->bytes[instruction->length++] = (unsigned char)value;
      value >>= 8;
    }
    groups = end + strspn(end, " ");
  }
}

static void copy_until(char out[256], const char *text, const char *stops) {
  size_t length = strcspn(text, stops);
  if (length > 255) length = 255;
  memcpy(out, text, length);
  out[length] = '\0';
}

bool read_instruction(FILE *listing, listed_instruction *instruction) {
  char line[1024];
  while (fgets(line, sizeof line, listing)) {
    const char *encoding = strstr(line, ":\t");
    const char *text = encoding ? strchr(encoding + 2, '\t') : nullptr;
    if (text) {
      read_encoding(encoding + 2, instruction);
      copy_until(instruction->text, text + 1, "<\n");  // Without the symbol of an address.
      return true;
    }
    const char *symbol = strchr(line, '<');
    if (symbol && symbol[1] != '.') copy_until(instruction->function, symbol + 1, ">");
    if (strstr(line, "file format")) copy_until(instruction->file, line, ":");
  }
  return false;
}
