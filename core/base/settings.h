// The options in force, from the program and the environment.

#ifndef GYRE_CORE_BASE_SETTINGS_H_
#define GYRE_CORE_BASE_SETTINGS_H_

#include "core/base/base.h"

// Neither changes after gyre_fix_settings.
extern gyre_options gyre_settings;
extern unsigned gyre_cores;

extern const char *const gyre_plan_names[];

// Fills in what the program left open. Called once, when the heap is first needed.
void gyre_fix_settings(void);

// The plan that is in force, or would be if the settings were fixed now.
gyre_plan_id gyre_chosen_plan(void);

#endif  // GYRE_CORE_BASE_SETTINGS_H_
