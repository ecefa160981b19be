// Moving one block after the rendezvous: core/relocate/copy.c, batch.c and fault.c.
//
// The block has one object, a counter, and one field refers to it. The compactor and two fault
// handlers race to copy it and to heal the field, while the threads add to the counter and one of
// them replaces the field. Any copier may stall at any step, and there is one spare block.
//
// All agree on the new address; no write to the object or to the field is lost; and nobody reads
// the old pages once they are gone.

#include "switches.pml"

#define FIRST_COUNT 1

// Addresses. As the block's state, ROOM and SPARE say which copy counts.
mtype = { OLD, ROOM, SPARE, OTHER, WAITING, CLAIMED };

mtype state = WAITING, field = OLD;
byte counter[2];
byte copiers, spares_taken;
bool old_pages_mapped = true, replaced;
byte additions;

#define COUNTER(address) counter[address == SPARE]
#define COPIED (state == ROOM || state == SPARE)
#define FOLLOW(address) (address == OLD && COPIED -> state : address)

inline copy_objects(to) {
  assert(old_pages_mapped);
  COUNTER(to) = FIRST_COUNT
}

// The loser goes over its copy once more, to erase the side bytes.
inline try_to_copy(to) {
  copy_objects(to);
  if
  :: d_step { state == CLAIMED || !KEEPS(DECIDE_BY_SWAP) -> state = to }
  :: COPIED -> copy_objects(to)
  fi
}

inline overtake() {
  if
  :: COPIED
  :: state == CLAIMED ->
     d_step { spare = spares_taken; spares_taken++ }
     if
     :: spare == 0 && KEEPS(OVERTAKE_IN_SPARE) -> try_to_copy(SPARE)
     :: spare == 0 && !KEEPS(OVERTAKE_IN_SPARE) -> try_to_copy(ROOM)
     :: else
     fi;
     COPIED
  fi
}

inline copy_block() {
  copiers++;
  if
  :: state == WAITING && !KEEPS(CLAIM_BY_SWAP) -> state = CLAIMED; try_to_copy(ROOM)
  :: d_step { state == WAITING -> state = CLAIMED }
     try_to_copy(ROOM)
  :: state != WAITING -> overtake()
  fi;
  d_step { copiers--; spare = 0 }
}

// gyre_heal, and heal_slot for the ring's entry.
inline heal() {
  if
  :: field == OLD ->
     healed = FOLLOW(OLD);
     d_step { field = (field == OLD || !KEEPS(HEAL_BY_SWAP) -> healed : field); healed = 0 }
  :: else
  fi
}

// swap in barriers/field.c. The field refers to the expected object, so it must succeed.
inline compare_and_swap(expected) {
  do
  :: raw = field;
     assert((KEEPS(FOLLOW_WHEN_COMPARING) -> FOLLOW(raw) : raw) == expected);
     if
     :: d_step { field == raw -> field = OTHER; replaced = true }
        break
     :: field != raw
     fi
  od
}

proctype thread(bool replaces) {
  mtype pointer, healed, raw;
  byte spare;
  pointer = field;
  if
  :: pointer == OLD ->  // The use step faults.
     do
     :: d_step { COPIED -> pointer = state }
        break
     :: !COPIED -> copy_block()
     od;
     if
     :: heal()
     :: skip  // The ring has lost the entry.
     fi
  :: else
  fi;
  if
  :: pointer != OTHER -> d_step { assert(pointer == state); COUNTER(pointer)++; additions++ }
  :: else
  fi;
  if
  :: replaces -> compare_and_swap(pointer)
  :: else
  fi
}

// gyre_move_batch
proctype compactor() {
  mtype healed;
  byte spare;
  copy_block();
  heal();
  copiers == 0 || !KEEPS(WAIT_FOR_COPIERS);
  old_pages_mapped = false
}

init {
  atomic { run compactor(); run thread(false); run thread(true) }
  _nr_pr == 1;
  assert(COUNTER(state) == FIRST_COUNT + additions);
  assert(replaced && field == OTHER)
}
