#include "bench/harness/conditional_loads.h"

#include "core/relocate/copy.h"

uintptr_t relocate_and_heal(gyre_word *field, uintptr_t old) {
  gyre_hold_handshakes(gyre_get_context());
  uintptr_t current = old;
  while (is_old_address(current = gyre_follow(current))) gyre_copy_block(block_of(current));
  (void)COMPARE_AND_SWAP(field, old, current);
  gyre_allow_handshakes(gyre_get_context());
  return current;
}
