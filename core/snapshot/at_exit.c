// The snapshot that GYRE_SNAPSHOT asks for.

#include <errno.h>

#include "core/base/paths.h"
#include "core/base/settings.h"
#include "core/threads/plan.h"

// Destructors run after the program's atexit functions, and this after its other destructors.
__attribute__((destructor(101))) static void write_at_exit(void) {
  static gyre_path path;
  const char *pattern = gyre_settings.snapshot;
  if (!gyre_active_plan || !pattern || !gyre_path_for_this_process(pattern, &path)) return;
  if (gyre_write_snapshot(path.text)) {
    gyre_print("GYRE_SNAPSHOT: cannot write %.400s: %s", path.text,
               errno == EDEADLK ? "the program exited from inside Gyre" : strerror(errno));
  }
}
