// The start of marking, as barriers/snapshot.c argues it. Two threads load, store and forget
// references in any order, while their barriers come on and their stacks are scanned at different
// times. Nothing that is reachable at the end may be unmarked.

#define OBJECTS 3
#define THREADS 2
#include "heap.pml"

proctype thread(byte t) {
  byte holder, value, old;
  bool quiet;
end:
  do
  :: load(t)
  :: forget(t)
  :: store(t)
  od
}

// The static field leads to object 1. Thread 0 alone has object 2, through its local object 3.
init {
  atomic {
    globals = BIT(1) | BIT(2);
    field[0] = 1;
    locals[0] = BIT(3);
    held[0] = BIT(3);
    field[3] = 2;
    stores_left = 2;
    run thread(0);
    run thread(1);
    run collector()
  }
}
