// Handshakes and the rendezvous, step for step as in signals/handshake.c and signals/blocking.c.
//
// The collector stops the world with a deadline; then with none, or it makes a plain handshake.
// Thread 0 goes through a slow path, where it may be too late for the first stop. Thread 1 goes
// through blocking regions, and may stay in one for good. A signal can land at any step of either.
//
// Work is never done for a thread that is in a slow path or using the heap; no thread runs while
// the world is stopped; no signal cuts a blocking call short; and nobody waits for ever.

#include "switches.pml"

#define BLOCKED 1
#define HELD 2
#define ASKED 4
#define SIGNALLED 8

#define OPEN 0
#define GATHERING 1
#define SHUT 2

byte status[2];
bool holds[2];
bool attention;  // Thread 0's. The other does not look at its own.
bool pending[2], in_handler[2];  // The kernel's.

// The request. With a deadline, time may run out at any step.
bool stops, has_deadline;
byte stop, gate, unanswered;
bool news;  // It has changed since the collector read it.

// The truth.
bool in_slow_path[2], in_call[2], being_worked_on[2], world_stopped, first_stop_over;
bool worked[2];   // For this request.
bool at_rest[2];  // It has not run since.

inline use_heap(t) {
  d_step {
    assert(!world_stopped && !being_worked_on[t]);
    at_rest[t] = false
  }
}

inline take_work(t, bits) {
  status[t] = (status[t] & ~ASKED) | bits;
  assert(!in_slow_path[t] && !being_worked_on[t] && !worked[t]);
  being_worked_on[t] = true
}

inline finish_work(t) { being_worked_on[t] = false; worked[t] = true; at_rest[t] = true }

inline leave_handler(t) { in_handler[t] = false; my_stop = 0; waits = false; may_give_up = false }

#define AT_GATE (waits && (gate == my_stop + GATHERING || gate == my_stop + SHUT))

// gyre_on_handshake_signal and answer.
proctype handler(byte t) {
  byte my_stop;
  bool answers, waits, may_give_up;
end:
  do
  :: d_step { pending[t] -> pending[t] = false; in_handler[t] = true; assert(!in_call[t]) }
     d_step {
       answers = !(status[t] & BLOCKED) && !(holds[t] && KEEPS(DEFER_IN_SLOW_PATH));
       status[t] = status[t] & ~SIGNALLED;
       attention = attention || (t == 0 && holds[t]);
       in_handler[t] = answers
     }
     if
     :: d_step { !(answers && (status[t] & ASKED)) -> answers = false; leave_handler(t) }
     :: d_step { answers && (status[t] & ASKED) -> answers = false; take_work(t, 0) }
        d_step {
          waits = stops; my_stop = stop; may_give_up = has_deadline;
          finish_work(t)
        }
        if
        :: d_step { unanswered == 1 -> unanswered-- }
           news = true
        :: d_step { unanswered != 1 -> unanswered-- }
        fi;
        do
        :: atomic { !AT_GATE -> leave_handler(t); break }
        :: d_step { waits && may_give_up && gate == my_stop + GATHERING -> gate = my_stop + OPEN }
           news = true
        od
     fi
  od
}

// A signal that a thread sends to itself lands before the system call returns.
inline answer_by_signal(t) {
  if
  :: (status[t] & ASKED) && KEEPS(ANSWER_ON_LEAVING) ->
     d_step {
       sends = !(status[t] & SIGNALLED) || !KEEPS(ONE_SIGNAL_AT_A_TIME);
       status[t] = status[t] | SIGNALLED
     }
     if
     :: d_step { sends -> pending[t] = true; sends = false }
        !pending[t]
     :: else
     fi
  :: else
  fi
}

// The thread goes on running, which matters once after each piece of work.
#define RUN_ON(t) end: do :: at_rest[t] -> use_heap(t) od

proctype late_thread(bool very_late) provided (!in_handler[0]) {
  bool sends;
  d_step { holds[0] = true; in_slow_path[0] = true; use_heap(0) }
  d_step { first_stop_over || !very_late -> in_slow_path[0] = false; holds[0] = false }
  if
  :: d_step { attention -> attention = false }
     answer_by_signal(0)
  :: !attention
  fi;
  RUN_ON(0)
}

proctype blocking_thread() provided (!in_handler[1]) {
  bool sends, asked;
  byte regions;
  do
  :: d_step { regions < 2 -> regions++; holds[1] = true }
     d_step { asked = (status[1] & ASKED) != 0; status[1] = status[1] | BLOCKED }
     d_step { news = news || (asked && KEEPS(TELL_ON_BLOCKING)); asked = false }
     !(status[1] & SIGNALLED) || !KEEPS(LET_SIGNAL_LAND);
     d_step { holds[1] = false; in_call[1] = true }
     if
     :: in_call[1] = false
     :: skip -> end_blocked: false
     fi;
     d_step {
       !(status[1] & HELD) || !KEEPS(STAY_WHILE_HELD);
       status[1] = status[1] & ~BLOCKED
     }
     answer_by_signal(1);
     use_heap(1)
  :: regions > 0 -> break
  od;
  RUN_ON(1)
}

inline ask(t) {
  if
  :: d_step { (status[t] & (BLOCKED | SIGNALLED)) -> status[t] = status[t] | ASKED }
  :: d_step { !(status[t] & (BLOCKED | SIGNALLED)) -> status[t] = status[t] | ASKED | SIGNALLED }
     pending[t] = true
  fi
}

inline ask_all(stopping) {
  atomic { stops = stopping; unanswered = 2; worked[0] = false; worked[1] = false }
  ask(0);
  ask(1)
}

inline let_go() { status[1] = status[1] & ~HELD }

#define NEEDS_HELP ((status[1] & (BLOCKED | ASKED)) == (BLOCKED | ASKED))

inline gather(timed) {
  news = false;
  do
  :: if
     :: d_step { NEEDS_HELP -> take_work(1, HELD) }
        d_step { finish_work(1); status[1] = status[1] & ~(stops -> 0 : HELD) }
        unanswered--
     :: !NEEDS_HELP
     fi;
     if
     :: unanswered == 0 -> break
     :: else
     fi;
     if
     :: atomic { timed -> gate = stop + OPEN; break }  // It gives up, unless a thread has.
     :: d_step { news -> news = false }
     fi
  od
}

inline cancel(t) {
  if
  :: d_step { (status[t] & ASKED) -> status[t] = status[t] & ~ASKED }
     unanswered--
  :: !(status[t] & ASKED)
  fi
}

// gyre_stop_world, and gyre_resume_world if it succeeds.
inline stop_world(patient) {
  atomic {
    stop = stop + (KEEPS(COUNT_STOPS) -> 4 : 0);
    has_deadline = patient && KEEPS(DEADLINE);
    gate = stop + GATHERING
  }
  ask_all(true);
  gather(has_deadline);
  if
  :: d_step {
       gate == stop + GATHERING || !KEEPS(SHUT_BY_SWAP);
       gate = stop + SHUT;
       assert(worked[0] && at_rest[0] && worked[1] && at_rest[1]);
       world_stopped = true
     }
     d_step { world_stopped = false; gate = stop + OPEN }
     let_go()
  :: gate != stop + GATHERING ->
     assert(has_deadline);
     cancel(0);
     cancel(1);
     let_go();
     if
     :: KEEPS(WAIT_FOR_STRAGGLERS) -> gather(false)
     :: else
     fi
  fi
}

init {
  atomic {
    run handler(0);
    run handler(1);
    run blocking_thread();
    if
    :: run late_thread(false)
    :: run late_thread(true)
    fi
  }
  stop_world(true);
  first_stop_over = true;
  if
  :: stop_world(false)
  :: ask_all(false);
     gather(false);
     assert(worked[0] && worked[1])
  fi
}
