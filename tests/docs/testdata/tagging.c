#include <assert.h>
#include <gyre/gyre.h>

static gyre_tagged_field reference, immediate;

static __attribute__((noinline)) void fill(void) {
  long *number = GYRE_NEW(long);
  *number = 42;
  GYRE_STORE_REF(reference, gyre_ref_to(number, 6));
  GYRE_STORE_REF(immediate, gyre_ref_from_bits(7));
}

int main(void) {
  gyre_configure(&(gyre_options){
#include SAMPLE
      .stress = true,
      .verify = true,
  });
  fill();
  gyre_collect();
  gyre_ref ref = GYRE_RECORD(reference);
  assert((ref.bits & 15) == 6 && *(long *)gyre_use(&ref, ~(uintptr_t)15) == 42);
  assert(GYRE_RECORD(immediate).bits == 7);
}
