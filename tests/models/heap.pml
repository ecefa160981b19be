// Objects, the store barrier and one cycle of marking, for marking_start.pml, publishing.pml and
// premarking.pml. They define OBJECTS and THREADS.
//
// Objects are numbered from 1, and have one field each. As a value 0 is NULL, and as a holder it is
// a static field. A handshake can come at any step outside a slow path; rendezvous.pml checks that.

#include "switches.pml"

#define ALL (BIT(OBJECTS + 1) - 2)

#ifndef WHOLESALE
#define WHOLESALE false
#endif

byte field[OBJECTS + 1];
byte globals, locals[THREADS], marked, grey;  // Sets of objects.
byte held[THREADS];                           // By a thread's stack and registers.
byte unfinished[THREADS];                     // Has side bytes, and is still at the bump pointer.
byte room[THREADS];                           // Free, and in a block of the thread's nursery.
byte inside;                                  // The threads that hold handshakes off.
bool marking[THREADS], scanned[THREADS];      // WHILE_MARKING and ONCE_SCANNED.
byte stores_left;

hidden byte found, living, pass, each, whose;

// Adds to `found` all that it reaches without leaving `region`.
inline spread_within(region) {
  for (pass : 2 .. OBJECTS) {
    for (each : 1 .. OBJECTS) {
      found = found | (HAS(found, each) -> BIT(field[each]) & (region) : 0)
    }
  }
}

inline check_heap() {
  found = BIT(field[0]) | globals;  // A stray word on a stack can lead to garbage too.
  living = globals;
  for (whose : 0 .. THREADS - 1) {
    found = found | held[whose];
    living = living | locals[whose];
    for (each : 0 .. OBJECTS) {  // Nothing global refers to a local object.
      assert(!(HAS(globals | 1, each) && HAS(locals[whose], field[each])))
    }
  }
  spread_within(ALL);
  assert((found & ALL & ~living) == 0)  // Nothing reachable is free.
}

// core/local/promote.c
inline promote(t, roots) {
  found = (roots) & locals[t];
  if
  :: KEEPS(PROMOTE_ALL_REACHED) -> spread_within(locals[t])
  :: else
  fi;
  locals[t] = locals[t] & ~found;
  globals = globals | found
}

// core/local/wholesale.c. It passes over large objects, for which LARGE stands.
#define LARGE 3
#define MAY_GUESS(t) (WHOLESALE && (!HAS(locals[t], LARGE) || !KEEPS(TRACE_IF_ANY_IS_LARGE)))
inline promote_wholesale(t) {
  globals = globals | (locals[t] & ~BIT(LARGE));
  locals[t] = locals[t] & BIT(LARGE)
}

// core/local/collect.c
inline collect_nursery(t, roots) {
  promote(t, roots);
  locals[t] = locals[t] & (KEEPS(HIDE_UNFINISHED_OBJECT) -> unfinished[t] : 0)
}

#define SHADE(objects) grey = grey | ((objects) & globals & ~marked)

// The static field, or an object that the thread holds; or, for a value, NULL.
inline pick(t, choice) {
  if
  :: choice = 0
  :: HAS(held[t], 1) -> choice = 1
  :: HAS(held[t], 2) -> choice = 2
  :: HAS(held[t], 3) -> choice = 3
  fi
}

inline load(t) {
  atomic {
    pick(t, holder);
    held[t] = held[t] | (BIT(field[holder]) & ALL);
    holder = 0
  }
}

inline forget(t) {
  atomic {
    pick(t, value);
    held[t] = held[t] & ~BIT(value);
    value = 0
  }
}

// gyre_alloc: the side bytes, and then the bump pointer. The lowest free object comes first.
inline allocate(t) {
  d_step {
    room[t] != 0;
    unfinished[t] = room[t] & -room[t];
    room[t] = room[t] & ~unfinished[t];
    locals[t] = locals[t] | unfinished[t]
  }
  d_step {
    held[t] = held[t] | unfinished[t];
    unfinished[t] = 0;
    check_heap()
  }
}

// gyre_store_word. The value's last use is the store, so only a register need hold it.
inline store(t) {
  atomic {
    stores_left > 0;
    stores_left--;
    pick(t, holder);
    pick(t, value);
    quiet = HAS(locals[t], holder);
    if
    :: KEEPS(VALUE_IN_REGISTER)
    :: else -> held[t] = held[t] & ~BIT(value)
    fi
  }
  if
  :: d_step { quiet -> field[holder] = value; check_heap(); holder = 0; value = 0; quiet = false }
  :: d_step {  // gyre_store_among_old
       !quiet && holder != 0 && (!marking[t] || !KEEPS(OLD_STORE_TESTS_POLICIES)) &&
           (!HAS(locals[t], value) || !KEEPS(OLD_STORE_TESTS_VALUE));
       inside = inside | (KEEPS(OLD_STORE_HOLDS) -> BIT(t) : 0)
     }
     d_step {
       field[holder] = value;
       inside = inside & ~BIT(t);
       check_heap(); holder = 0; value = 0
     }
  :: atomic {  // gyre_store_slow: the escape policy, then the snapshot policy.
       !quiet;
       inside = inside | BIT(t);
       if
       :: d_step { KEEPS(PUBLISH_BEFORE_STORE) -> promote(t, BIT(value)) }
       :: d_step { HAS(locals[t], value) && MAY_GUESS(t) -> promote_wholesale(t) }
       :: !KEEPS(PUBLISH_BEFORE_STORE)
       fi;
       SHADE((marking[t] && !scanned[t] && KEEPS(SHADE_INCOMING) -> BIT(value) : 0));
       old = field[holder]
     }
     d_step { field[holder] = value; check_heap(); holder = 0; value = 0 }
     d_step {
       SHADE((marking[t] && KEEPS(SHADE_OUTGOING) -> BIT(old) : 0));
       inside = inside & ~BIT(t);
       old = 0
     }
  fi
}

// Each thread does `work` by itself, as thread `next`, in any order.
#define HANDSHAKE(work)                                                          \
  asked = BIT(THREADS) - 1;                                                      \
  do                                                                             \
  :: atomic {                                                                    \
       if                                                                        \
       :: HAS(asked & ~inside, 0) -> next = 0                                    \
       :: HAS(asked & ~inside, 1) -> next = 1                                    \
       fi;                                                                       \
       d_step { work; asked = asked & ~BIT(next); next = 0 }                     \
     }                                                                           \
  :: asked == 0 -> break                                                         \
  od

inline scan_thread(t) {
  collect_nursery(t, held[t]);
  SHADE((KEEPS(SHADE_THREAD_ROOTS) -> held[t] : 0));
  marked = marked | (KEEPS(PREMARK_AT_SCAN) -> room[t] | unfinished[t] : 0);
  marking[t] = true;
  scanned[t] = true;
  check_heap()
}

inline mark(object) {
  d_step {
    HAS(grey, object);
    grey = grey & ~BIT(object);
    marked = marked | BIT(object);
    SHADE(BIT(field[object]))
  }
}

// Phases 1 to 4 of core/plans/concurrent.c. The end is one step here; marking_end.pml checks it.
proctype collector() {
  byte asked, next;
  HANDSHAKE(marking[next] = KEEPS(BARRIERS_BEFORE_ROOTS));
  if
  :: KEEPS(WAIT_FOR_EARLY_STORES) -> HANDSHAKE(skip)
  :: else
  fi;
  SHADE(BIT(field[0]));
  HANDSHAKE(scan_thread(next));
  do
  :: mark(1)
  :: mark(2)
  :: mark(3)
  :: atomic {
       grey == 0 && inside == 0;
       d_step { globals = globals & marked; check_heap(); stores_left = 0 }
       break
     }
  od
}
