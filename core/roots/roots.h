// All the roots that belong to no thread.

#ifndef GYRE_CORE_ROOTS_ROOTS_H_
#define GYRE_CORE_ROOTS_ROOTS_H_

#include "core/roots/fibres.h"
#include "core/roots/ranges.h"
#include "core/roots/retained.h"
#include "core/roots/statics.h"

// `visit` runs under the roots' locks.
GYRE_INLINE void visit_roots_but_fibres(gyre_slot_fn *visit, void *state) {
  gyre_visit_statics(visit, state);
  gyre_visit_ranges(visit, state);
  gyre_visit_retained(visit, state);
}

GYRE_INLINE void visit_roots(gyre_slot_fn *visit, void *state) {
  visit_roots_but_fibres(visit, state);
  gyre_visit_fibres(visit, state);
}

#endif  // GYRE_CORE_ROOTS_ROOTS_H_
