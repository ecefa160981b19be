#include "tests/process/scenario.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool is_emulated(void) {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  return emulator && *emulator;
}

static void skip_if(bool condition, const char *reason) {
  if (!condition) return;
  puts(reason);
  fflush(stdout);
  skip_case();
}

void skip_if_emulated(const char *reason) { skip_if(is_emulated(), reason); }
void skip_under_asan(const char *reason) { skip_if(test_is_under_asan(), reason); }

pid_t start_child(void (*body)(void)) {
  fflush(nullptr);
  pid_t child = fork();
  CHECK(child >= 0);
  if (child) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(SECONDS_UNTIL_HUNG);
  body();
  _exit(0);
}

int await_child(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}
