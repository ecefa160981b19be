#include <assert.h>

#include "examples/scheme/memory.h"

int main(void) {
  value first = gyre_ref_from_bits(3), second = gyre_ref_from_bits(5);
  slot *slots = new_slots(2);
  set(&slots[1], second);
  value list = gyre_ref_to(slots, 0);

#include SAMPLE

  assert(same(get(&cell->car), first) && same(rest, second));
}
