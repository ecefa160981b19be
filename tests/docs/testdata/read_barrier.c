#include <assert.h>
#include <gyre/gyre.h>

typedef gyre_ref value;
typedef gyre_tagged_field slot;

#include SAMPLE

int main(void) {
  static slot root;
  long *number = GYRE_NEW(long);
  GYRE_STORE_REF(root, gyre_ref_to(number, 0));
  gyre_collect();
  assert(use(get(&root)) == number);
  assert(same(get(&root), gyre_ref_to(number, 0)) && !same(get(&root), gyre_ref_from_bits(1)));
}
