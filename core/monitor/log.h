// GYRE_LOG: a line for each cycle, and a summary at exit.

#ifndef GYRE_CORE_MONITOR_LOG_H_
#define GYRE_CORE_MONITOR_LOG_H_

#include "core/base/base.h"

void gyre_log_cycle(const gyre_cycle_report *report);

#endif  // GYRE_CORE_MONITOR_LOG_H_
