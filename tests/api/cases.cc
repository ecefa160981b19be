#include "tests/api/cases.h"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

constexpr int kSkipped = 77;

class ForkedCase : public testing::Test {
 public:
  ForkedCase(const test_case *description, const char *plan) : case_(description), plan_(plan) {}

  void TestBody() override {
    bool skipped = false;
    auto ends_as_expected = [&](int status) {
      if (WIFSIGNALED(status)) return WTERMSIG(status) == case_->signal;
      skipped = WEXITSTATUS(status) == kSkipped;
      return skipped || (!case_->signal && !WEXITSTATUS(status));
    };
    EXPECT_EXIT(RunBody(), ends_as_expected, case_->pattern);
    if (skipped) GTEST_SKIP();
  }

 private:
  void RunBody() {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(SECONDS_UNTIL_HUNG);
    if (plan_) setenv("GYRE_PLAN", plan_, 1);
    if (case_->settings & VERIFIED) setenv("GYRE_VERIFY", "1", 1);
    if (case_->settings & STRESSED) setenv("GYRE_STRESS", "1", 1);
    case_->body();
    _exit(0);
  }

  const test_case *case_;
  const char *plan_;
};

void RegisterUnder(const test_case *description, unsigned plan, const char *plan_name) {
  if (!(description->settings & plan)) return;
  std::string name = description->name;
  if (plan_name) name = name + "/" + plan_name;
  testing::RegisterTest(description->suite, name.c_str(), nullptr, nullptr, description->file,
                        description->line, [=] { return new ForkedCase(description, plan_name); });
}

}  // namespace

void register_case(const test_case *description) {
  RegisterUnder(description, INHERITED_PLAN, nullptr);
  RegisterUnder(description, CONCURRENT, "concurrent");
  RegisterUnder(description, GENERATIONAL, "generational");
  RegisterUnder(description, CONSERVATIVE, "conservative");
}

void fail_case(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: does not hold: ", file, line);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fprintf(stderr, " (errno: %m)\n");
  _exit(1);
}

void skip_case(void) { _exit(kSkipped); }
