// The snapshot that GYRE_SNAPSHOT asks for.

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/settings.h"
#include "core/threads/plan.h"

static pid_t first_process;
static char first_directory[PATH_MAX];

__attribute__((constructor(101))) static void note_start(void) {
  first_process = getpid();
  if (!getcwd(first_directory, sizeof first_directory)) strcpy(first_directory, ".");
}

// Destructors run after the program's atexit functions, and this after its other destructors.
__attribute__((destructor(101))) static void write_at_exit(void) {
  const char *pattern = gyre_settings.snapshot;
  if (!gyre_active_plan || !pattern || !*pattern) return;
  const char *mark = strstr(pattern, "%p");
  if (!mark && getpid() != first_process) return;  // A child would replace its parent's.
  static char path[PATH_MAX + 1];                  // If it is cut short, it is still too long.
  char id[16] = "";
  if (mark) snprintf(id, sizeof id, "%d", getpid());
  bool relative = *pattern != '/';
  int length = snprintf(path, sizeof path, "%s%s%.*s%s%s", relative ? first_directory : "",
                        relative ? "/" : "", mark ? (int)(mark - pattern) : PATH_MAX, pattern, id,
                        mark ? mark + 2 : "");
  if (length < 0 || gyre_write_snapshot(path)) {
    gyre_print("GYRE_SNAPSHOT: cannot write %.400s: %s", path,
               errno == EDEADLK ? "the program exited from inside Gyre" : strerror(errno));
  }
}
