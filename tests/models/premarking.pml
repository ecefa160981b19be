// Marks on free room, as core/local/premark.h has them. A block with room for one object passes
// between two threads, whose stacks are scanned at different times. What a thread makes there must
// be traced if the thread is not scanned yet, and marked if it is.

#define OBJECTS 2
#define THREADS 2
#include "heap.pml"

byte pooled = BIT(2);

// gyre_next_block
inline take_block(t) {
  d_step {
    pooled != 0;
    room[t] = pooled;
    pooled = 0;
    if
    :: scanned[t] && KEEPS(PREMARK_NEW_BLOCK) -> marked = marked | room[t]
    :: !KEEPS(PREMARK_ONLY_ONCE_SCANNED) -> marked = marked | room[t]
    :: else
    fi
  }
}

// give_up_block
inline give_up_block(t) {
  d_step {
    room[t] != 0;
    marked = marked & ~(KEEPS(UNMARK_ROOM) -> room[t] : 0);
    pooled = room[t];
    room[t] = 0
  }
}

proctype thread(byte t) {
  byte holder, value, old;
  bool quiet;
end:
  do
  :: take_block(t)
  :: give_up_block(t)
  :: allocate(t)
  :: load(t)
  :: forget(t)
  :: store(t)
  od
}

// Thread 0 alone has object 1.
init {
  atomic {
    globals = BIT(1);
    held[0] = BIT(1);
    stores_left = 2;
    run thread(0);
    run thread(1);
    run collector()
  }
}
