#include "tests/graph/wholesale.h"

#include "core/threads/thread.h"
#include "tests/support/support.h"

void force_wholesale_promotion(bool on) {
  enum { ROUNDS = 7 };
  if (test_plan() != GYRE_PLAN_CONCURRENT) return;
  enter_gyre()->nursery.wholesale_rounds = on ? ROUNDS : 0;
  leave_gyre();
}
