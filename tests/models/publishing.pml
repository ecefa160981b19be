// Publishing. A thread allocates, stores and collects its nursery, and a handshake can come at any
// step of an inline allocation or store. Nothing global may refer to a local object, and neither
// kind of collection may free what is reachable.

#define OBJECTS 3
#define THREADS 1
#include "heap.pml"

byte allocated;

// gyre_alloc: the side bytes, and then the bump pointer.
inline allocate(t) {
  d_step {
    allocated < OBJECTS;
    allocated++;
    unfinished[t] = BIT(allocated);
    locals[t] = locals[t] | unfinished[t]
  }
  d_step {
    held[t] = held[t] | unfinished[t];
    unfinished[t] = 0;
    check_heap()
  }
}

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
  od
}

init {
  atomic {
    stores_left = 3;
    run thread(0);
    run collector()
  }
}
