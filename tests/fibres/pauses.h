// Counts the times that Gyre reads a suspended stack.

#ifndef GYRE_TESTS_FIBRES_PAUSES_H_
#define GYRE_TESTS_FIBRES_PAUSES_H_

#include <gyre/gyre.h>

GYRE_BEGIN_DECLARATIONS

typedef struct {
  size_t in_pauses;  // On the program's thread, or with the world stopped.
  size_t beside;
  size_t damaged;
} stack_scans;

// While `busy` of the fibres run once each, and then while another thread collects.
stack_scans count_stack_scans(size_t fibres, size_t busy, bool whole_cycles);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_FIBRES_PAUSES_H_
