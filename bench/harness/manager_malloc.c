#include "bench/harness/manager_malloc.h"

void manager_start(void) {}

void manager_collect(void) { TRIM(); }

void manager_finish(void) {}
