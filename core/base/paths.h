// The file that a setting names.

#ifndef GYRE_CORE_BASE_PATHS_H_
#define GYRE_CORE_BASE_PATHS_H_

#include <limits.h>

#include "core/base/base.h"

// One more than the kernel takes, so that a path that is cut short is still too long.
typedef struct {
  char text[PATH_MAX + 1];
} gyre_path;

// Puts the process id for each %p, and the directory in which the program started before a relative
// path. With no %p the file belongs to the process in which Gyre started, and in a fork's child
// this returns false. A handler may call it.
bool gyre_path_for_this_process(const char *pattern, gyre_path *path);

// Called once, when Gyre starts.
void gyre_claim_paths(void);

#endif  // GYRE_CORE_BASE_PATHS_H_
