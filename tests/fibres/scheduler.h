// Fibres that hold the only pointers to their objects, and move between threads.

#ifndef GYRE_TESTS_FIBRES_SCHEDULER_H_
#define GYRE_TESTS_FIBRES_SCHEDULER_H_

#include <gyre/gyre.h>

GYRE_BEGIN_DECLARATIONS

typedef struct {
  size_t checks, damaged, migrations;
} fibre_outcome;

// Each fibre runs `rounds` times, each time on the next of two threads.
fibre_outcome run_fibres(size_t count, size_t rounds);

// The same in steps, on this thread. The first makes them and runs each once; the second runs the
// first `count` again; the third removes them.
void suspend_fibres(size_t count);
void resume_fibres(size_t count);
fibre_outcome finish_fibres(void);

// Its destructor collects, back on its own stack.
fibre_outcome run_thread_that_exits_on_a_fibre(void);

// Whether a fibre's object is alive while it is suspended, and dead once it is removed.
bool object_lives_as_long_as_its_fibre(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_FIBRES_SCHEDULER_H_
