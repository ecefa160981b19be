// Reads objdump's syntax, where a memory operand is `offset(base)`.

#include <string.h>

#include "arch/access.h"
#include "arch/test_support.h"
#include "arch/test_text.h"

static int register_number(const char *operand) {
  static const char *const names[] = {"zero", "ra", "sp", "gp", "tp", "t0",   "t1", "t2", "s0",
                                      "s1",   "a0", "a1", "a2", "a3", "a4",   "a5", "a6", "a7",
                                      "s2",   "s3", "s4", "s5", "s6", "s7",   "s8", "s9", "s10",
                                      "s11",  "t3", "t4", "t5", "t6", nullptr};
  return find_word(operand, names);
}

gyre_access gyre_test_access_in_text(const char *text) {
  const char *address = strchr(text, '(');
  if (!address || gyre_test_transfers_control(text)) return unknown_access();
  int base = register_number(address + 1);
  return starts_with(text, "lb\tzero,0(") ? use_access(base) : ordinary_access(base, NO_REGISTER);
}

bool gyre_test_transfers_control(const char *text) {
  static const char *const mnemonics[] = {"j",   "beq",  "bne",  "blt", "ble",   "bgt",
                                          "bge", "call", "tail", "ret", "ecall", nullptr};
  return starts_with_any(text, mnemonics);
}
