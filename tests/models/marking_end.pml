// The end of marking while weak reads go on: mark_to_the_end in core/plans/concurrent.c, and
// core/mark/weak.c. A read must never give a dead object, nor NULL for a live one.
//
// Both threads are scanned already. Only a weak slot leads to TARGET, which has a finalizer, and
// only TARGET leads to CHILD. FRESH is made after the cycle.

#include "switches.pml"

#define TARGET 1
#define CHILD 2
#define FRESH 3

mtype = { OPEN, CLOSING, CLOSED, CLEARED };

mtype marking = OPEN;
byte slot = TARGET, child = CHILD;
byte marked, condemned, pool, buffer[2];  // Sets of objects.
bool version_changed;                     // Since the collector last read the pool's version.
bool inside[2], barriers[2] = true;
byte held, dead;  // The truth: what the threads have, and what was unmarked when marking ended.

#define IS_DEAD(object) (!HAS(marked, object) || HAS(condemned, object))

inline flush(t) {
  version_changed = version_changed || (buffer[t] & ~marked) != 0;
  pool = pool | (buffer[t] & ~marked);
  buffer[t] = 0
}

// The buffer may happen to be full.
inline shade(t, object) {
  atomic {
    buffer[t] = buffer[t] | BIT(object);
    if
    :: flush(t)
    :: skip
    fi
  }
}

// gyre_read_weak_slot. Sets `word`, and `filtered` if it is to read as NULL.
inline read_weak_slot(t) {
  do
  :: state = marking;
     word = slot;
     if
     :: !barriers[t] || state == CLEARED || word == 0 -> break
     :: else
     fi;
     if
     :: state == CLOSED ->
        filtered = IS_DEAD(word) && KEEPS(FILTER_ONCE_CLOSED);
        if
        :: marking == CLOSED || !KEEPS(RECHECK_UNMARKED) -> break
        :: else -> filtered = false
        fi
     :: state != CLOSED && HAS(marked, word) ->
        if
        :: marking == state || !KEEPS(RECHECK_MARKED) -> break
        :: else
        fi
     :: else ->
        atomic {
          if
          :: state == OPEN || !KEEPS(REOPEN) -> state = OPEN
          :: else ->
             if
             :: marking == CLOSING -> marking = OPEN; state = OPEN
             :: else
             fi
          fi
        }
        if
        :: state == OPEN -> shade(t, word); break
        :: else
        fi
     fi
  od
}

active [2] proctype thread() {
  mtype state;
  byte word;
  bool filtered;

  // gyre_read_weak_word
  word = slot;
  if
  :: barriers[_pid] -> goto slow
  :: else
  fi;
  if
  :: word != slot && KEEPS(SECOND_LOAD) ->
slow:
     inside[_pid] = true;
     read_weak_slot(_pid)
  :: else
  fi;
  atomic {
    assert(word == 0 || filtered == HAS(dead, word));
    word = (filtered -> 0 : word);
    held = held | (BIT(word) & ~1);
    inside[_pid] = false;
    state = 0; filtered = false
  }

  if
  :: atomic { word == TARGET && child != 0 -> held = held | BIT(CHILD) }  // Takes the child out.
     d_step { inside[_pid] = true; child = 0 }
     shade(_pid, CHILD);
     inside[_pid] = false
  :: d_step { !barriers[_pid] -> slot = FRESH }  // It has no mark, and is alive.
  :: skip
  fi
}

#define HANDSHAKE(work)                                                     \
  asked = 3;                                                                \
  do                                                                        \
  :: d_step { HAS(asked, 0) && !inside[0] -> work(0); asked = asked & ~1 }  \
  :: d_step { HAS(asked, 1) && !inside[1] -> work(1); asked = asked & ~2 }  \
  :: asked == 0 -> break                                                    \
  od

inline flush_in_round(t) {
  if
  :: KEEPS(FLUSH_IN_ROUND) -> flush(t)
  :: else
  fi
}

inline barriers_off(t) { barriers[t] = false }

inline mark(object, next) {
  d_step {
    HAS(pool, object);
    marked = marked | BIT(object);
    pool = (pool | BIT(next)) & ~marked & ~1
  }
}

active proctype collector() {
  byte asked;
again:
  do
  :: mark(TARGET, child)
  :: mark(CHILD, 0)
  :: pool == 0 -> break
  od;
  version_changed = false;
  if
  :: pool != 0 && KEEPS(CHECK_POOL_AFTER_VERSION) -> goto again
  :: else
  fi;
  marking = CLOSING;
  HANDSHAKE(flush_in_round);
  if
  :: version_changed && KEEPS(COMPARE_VERSION) -> goto again
  :: else
  fi;
  if
  :: d_step {
       marking == CLOSING;
       marking = CLOSED;
       dead = (BIT(TARGET) | BIT(CHILD)) & ~marked;
       assert((held & dead) == 0)
     }
  :: marking != CLOSING -> goto again
  fi;

  // gyre_deal_with_the_dead
  slot = (IS_DEAD(slot) -> 0 : slot);
  if
  :: HAS(marked, TARGET)
  :: else ->
     condemned = (KEEPS(DEAD_BIT) -> BIT(TARGET) : 0);
     marked = marked | BIT(TARGET)
  fi;
  marking = CLEARED;
  HANDSHAKE(barriers_off)
}
