// The main thread of these tests never touches an object that has to die: it leaves that to
// Briefly, so no stale word on its stack can keep one alive.

#ifndef GYRE_TESTS_LIFE_FIXTURE_H_
#define GYRE_TESTS_LIFE_FIXTURE_H_

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <string>

#include "tests/life/gate.h"
#include "tests/life/objects.h"

template <typename Call>
void Invoke(void *call) {
  (*static_cast<Call *>(call))();
}

// Runs `call` on a thread of its own, and waits for that to exit.
template <typename Call>
void Briefly(Call call) {
  test_run_and_forget(Invoke<Call>, &call);
}

template <typename Call>
void StepThroughCycle(Call act) {
  step_through_cycle(Invoke<Call>, &act);
}

// If the condition never holds, the test times out.
template <typename Condition>
void WaitUntil(Condition condition) {
  while (!condition()) usleep(200);
}

inline bool Moves() { return test_plan() != GYRE_PLAN_CONSERVATIVE; }
inline bool IsConcurrent() { return test_plan() == GYRE_PLAN_CONCURRENT; }

inline testing::AssertionResult LastWarningHas(const std::string &text) {
  std::string warning = test_last_warning();
  return testing::AssertionResult(warning.find(text) != std::string::npos) << warning;
}

#define SKIP_UNLESS(condition) \
  if (!(condition)) GTEST_SKIP()

inline node_field root, other_root;
inline weak_field watcher;

inline bool WatchedIsAlive() {
  bool alive;
  Briefly([&] { alive = GYRE_LOAD(watcher) != nullptr; });
  return alive;
}

// Checks that a cycle moves some of the chain at `root`, under the plans that move objects.
inline void CollectAndMoveRootChain() {
  uintptr_t before, after;
  Briefly([&] { before = address_digest(GYRE_LOAD(root)); });
  collect_and_overwrite();
  Briefly([&] { after = address_digest(GYRE_LOAD(root)); });
  EXPECT_EQ(before != after, Moves());
}

// A test fails if it causes a warning that it has not taken.
class LifeTest : public testing::Test {
 protected:
  void SetUp() override { test_capture_warnings(); }

  void TearDown() override {
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 0);
    GYRE_STORE(root, nullptr);
    GYRE_STORE(other_root, nullptr);
    GYRE_STORE(watcher, nullptr);
  }

  // Expects just these since the last call.
  static void ExpectWarnings(gyre_warning expected, size_t count) {
    for (int kind = 0; kind <= GYRE_WARNING_UNREGISTERED_FIELD; kind++) {
      EXPECT_EQ(test_warning_count(static_cast<gyre_warning>(kind)), kind == expected ? count : 0)
          << "warnings of kind " << kind << "; the last was: " << test_last_warning();
    }
    test_capture_warnings();
  }
};

// For tests that are parameterised by a struct with a `name`.
template <typename Case>
class LifeTestOf : public LifeTest, public testing::WithParamInterface<Case> {};

inline const auto ByName = [](const auto &info) { return std::string(info.param.name); };

#endif  // GYRE_TESTS_LIFE_FIXTURE_H_
