// In C++, a field's declared type comes from its template's argument.

#include "tests/snapshot/subject.h"

namespace orchard {

struct plum {
  GYRE_FIELD(plum) sibling;
  long stone;
};
GYRE_LAYOUT(plum, sibling);

struct bough {
  long rings[7];
  GYRE_FIELD(plum) fruit;
};
GYRE_LAYOUT(bough, fruit);

GYRE_FIELD(bough) lowest;

}  // namespace orchard

void make_cxx_objects() {
  using namespace orchard;
  GYRE_STORE(lowest, GYRE_NEW(bough));
  GYRE_STORE(GYRE_LOAD(lowest)->fruit, GYRE_NEW(plum));
}
