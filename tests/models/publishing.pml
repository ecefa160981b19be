// Publishing. A thread allocates, stores, and collects its nursery or promotes all of it, and a
// handshake can come at any step of an inline allocation or store. Nothing global may refer to a
// local object, and neither kind of collection may free what is reachable.

#define OBJECTS 3
#define THREADS 1
#define WHOLESALE true
#include "heap.pml"

proctype thread(byte t) {
  byte holder, value, old;
  bool quiet;
end:
  do
  :: allocate(t)
  :: load(t)
  :: forget(t)
  :: store(t)
  :: d_step { locals[t] != 0 -> collect_nursery(t, held[t]); check_heap() }
  :: d_step { locals[t] != 0 && MAY_GUESS(t) -> promote_wholesale(t); check_heap() }
  od
}

init {
  atomic {
    room[0] = ALL;
    stores_left = 3;
    run thread(0);
    run collector()
  }
}
