// Reads objdump's AT&T syntax, where a memory operand is `segment:displacement(base,index,scale)`.

#include <string.h>

#include "arch/access.h"
#include "arch/test_support.h"
#include "arch/test_text.h"

static int register_number(const char *operand) {
  static const char *const names[] = {"%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp",
                                      "%rsi", "%rdi", "%r8",  "%r9",  "%r10", "%r11",
                                      "%r12", "%r13", "%r14", "%r15", nullptr};
  return find_word(operand, names);
}

static const char *skip_prefixes(const char *text) {
  static const char *const prefixes[] = {"bnd",   "cs",  "data16", "ds",   "lock", "notrack",
                                         "rex.W", "rep", "repnz",  "repz", nullptr};
  while (find_word(text, prefixes) >= 0 && strchr(text, ' ')) text = strchr(text, ' ') + 1;
  return text;
}

// The parenthesis of a memory operand, and not that of %st(1).
static const char *find_address(const char *text) {
  const char *address = strstr(text, "(%");
  return address ? address : strstr(text, "(,");
}

gyre_access gyre_test_access_in_text(const char *text) {
  // The last four are how objdump prints an fwait together with the instruction after it.
  static const char *const undecoded[] = {"lea",   "nopw",   "nopl",  "prefetch", "fsave",
                                          "fstcw", "fstenv", "fstsw", nullptr};
  text = skip_prefixes(text);
  const char *address = find_address(text);
  bool segment_base = strstr(text, "%fs:") || strstr(text, "%gs:");
  bool two_addresses = strstr(text, "%ds:") && strstr(text, "%es:");
  if (!address || segment_base || two_addresses || starts_with_any(text, undecoded)) {
    return unknown_access();
  }

  int base = register_number(address + 1);
  const char *after_base = address + strcspn(address, ",)");
  int index = *after_base == ',' ? register_number(after_base + 1) : NO_REGISTER;
  if (base == NO_REGISTER && index == NO_REGISTER) return unknown_access();
  bool use = strstr(text, "testb  $0x0,(") || strstr(text, "testb  $0x0,0x0(");
  return use && index == NO_REGISTER ? use_access(base) : ordinary_access(base, index);
}

bool gyre_test_transfers_control(const char *text) {
  static const char *const mnemonics[] = {"j", "call", "ret", "loop", "syscall", nullptr};
  return starts_with_any(skip_prefixes(text), mnemonics);
}
