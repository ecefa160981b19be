// Reads objdump's syntax, where a memory operand is `[base]`, `[base, #offset]` or `[base, index]`.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "arch/access.h"
#include "arch/test_support.h"
#include "arch/test_text.h"

static int register_number(const char *operand) {
  if (starts_with(operand, "sp")) return 31;
  bool general = (operand[0] == 'x' || operand[0] == 'w') && isdigit(operand[1]);
  return general ? (int)strtol(operand + 1, nullptr, 10) : NO_REGISTER;
}

gyre_access gyre_test_access_in_text(const char *text) {
  const char *address = strstr(text, ", [");  // A lane, as in v0.d[1], has no comma.
  if (!address || starts_with(text, "prf")) return unknown_access();

  address += strlen(", [");
  int base = register_number(address);
  const char *after_base = address + strcspn(address, ",]");
  if (*after_base == ',') return ordinary_access(base, register_number(after_base + 2));
  bool use = starts_with(text, "ldrsb\txzr,") && after_base[1] == '\0';
  return use ? use_access(base) : ordinary_access(base, NO_REGISTER);
}

bool gyre_test_transfers_control(const char *text) {
  static const char *const mnemonics[] = {"b\t", "b.",   "bl",  "br",  "cb",
                                          "tbz", "tbnz", "ret", "svc", nullptr};
  return starts_with_any(text, mnemonics);
}
