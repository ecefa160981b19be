// How much a thread allocates between collections of its nursery.

#ifndef GYRE_CORE_LOCAL_BUDGET_H_
#define GYRE_CORE_LOCAL_BUDGET_H_

#include "core/threads/thread.h"

void gyre_learn_cache_size(void);

// Sets the budget from the round that has just ended, or the first one if it is 0.
void gyre_size_next_round(gyre_nursery *nursery, size_t root_bytes);

#endif  // GYRE_CORE_LOCAL_BUDGET_H_
