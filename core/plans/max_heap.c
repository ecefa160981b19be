#include <gyre/runtime.h>

#include "core/base/settings.h"
#include "core/plans/scheduler.h"
#include "core/threads/plan.h"

// The heap's range of addresses was laid out for the first limit.
static void change_limit(void *bytes) {
  static size_t first_limit;
  if (!first_limit) first_limit = gyre_settings.max_heap;
  size_t wanted = *(size_t *)bytes;
  STORE_RELAXED(&gyre_settings.max_heap,
                wanted ? clamp_size(wanted, MIB, first_limit) : first_limit);
}

void gyre_set_max_heap(size_t bytes) {
  gyre_start();
  gyre_run_as_collector(change_limit, &bytes);
}
