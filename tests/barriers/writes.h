// Every way of putting an item, or NULL, in a holder's slot.

#ifndef GYRE_TESTS_BARRIERS_WRITES_H_
#define GYRE_TESTS_BARRIERS_WRITES_H_

#include "tests/barriers/stage.h"

typedef struct {
  const char *name;
  void (*write)(holder to, size_t index, item *value);  // It may clear the slots beside it.
  bool knows_only_the_object;
} way;

// Ends with a null name.
extern const way ways[];

bool is_possible(const way *how, holder_kind kind);

// A plain write, between the halves of one GYRE_MECHANISM_.
void write_plainly(holder to, size_t index, item *value, unsigned mechanism, omission omitted);

#endif  // GYRE_TESTS_BARRIERS_WRITES_H_
