#include "tests/process/scenario.h"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kSkipped = 77;
constexpr unsigned kSecondsUntilHung = 240;

class Scenario : public testing::Test {
 public:
  explicit Scenario(void (*body)()) : body_(body) {}

  void TestBody() override {
    int outcome = await_child(start_child(body_));
    if (outcome == kSkipped) GTEST_SKIP();
    EXPECT_EQ(outcome, 0) << (outcome < 0 ? strsignal(-outcome) : "");
  }

 private:
  void (*body_)();
};

}  // namespace

void add_scenario(const char *suite, const char *name, void (*body)()) {
  testing::RegisterTest(suite, name, nullptr, nullptr, __FILE__, __LINE__,
                        [body]() -> Scenario * { return new Scenario(body); });
}

void fail_scenario(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: failed: %s (errno: %m)\n", file, line, condition);
  _exit(1);
}

bool is_emulated() {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  return emulator && *emulator;
}

void skip_if_emulated(const char *reason) {
  if (!is_emulated()) return;
  fprintf(stderr, "%s\n", reason);
  _exit(kSkipped);
}

pid_t start_child(void (*body)()) {
  fflush(nullptr);
  pid_t child = fork();
  CHECK(child >= 0);
  if (child) return child;
  const rlimit no_core_file = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(kSecondsUntilHung);
  body();
  _exit(0);
}

int await_child(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}
