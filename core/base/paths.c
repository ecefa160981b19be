#include "core/base/paths.h"

#include <stdio.h>
#include <unistd.h>

static pid_t first_process;
static char first_directory[PATH_MAX];

// Another constructor may start Gyre before this one has run.
__attribute__((constructor(101))) static void note_directory(void) {
  if (*first_directory) return;
  if (!getcwd(first_directory, sizeof first_directory)) strcpy(first_directory, ".");
}

void gyre_claim_paths(void) {
  note_directory();
  first_process = getpid();
}

bool gyre_path_for_this_process(const char *pattern, gyre_path *path) {
  if (!strstr(pattern, "%p") && getpid() != first_process) return false;
  char *at = path->text, *last = at + sizeof path->text - 1;
  if (*pattern != '/') at = stpcpy(stpcpy(at, first_directory), "/");
  while (*pattern && at < last) {
    if (!strncmp(pattern, "%p", 2)) {
      at += min_size(snprintf(at, last + 1 - at, "%d", getpid()), last - at);
      pattern += 2;
    } else {
      *at++ = *pattern++;
    }
  }
  *at = 0;
  return true;
}
