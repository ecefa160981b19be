#include <gtest/gtest.h>

#include "tests/fibres/pauses.h"
#include "tests/fibres/scheduler.h"
#include "tests/support/support.h"

namespace {

TEST(Fibres, KeepAnObjectUntilTheyAreRemoved) { EXPECT_TRUE(object_lives_as_long_as_its_fibre()); }

size_t ManyFibres() {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  bool slow = (emulator && *emulator) || getenv("GYRE_STRESS");
  return !slow && test_plan() == GYRE_PLAN_CONCURRENT ? 100000 : 1000;
}

// The generational plan promises this of its minor collections only.
TEST(Fibres, AddNothingToPausesWhileSuspended) {
  if (test_plan() == GYRE_PLAN_CONSERVATIVE || getenv("GYRE_VERIFY")) GTEST_SKIP();
  const bool concurrent = test_plan() == GYRE_PLAN_CONCURRENT;
  const size_t count = ManyFibres(), busy = 10;
  stack_scans scans = count_stack_scans(count, busy, concurrent);
  EXPECT_GE(scans.in_pauses, busy);
  EXPECT_LE(scans.in_pauses, 2 * busy);  // As each is resumed, and as it is suspended.
  EXPECT_GE(scans.beside, concurrent ? 2 * count : 0);
  EXPECT_EQ(scans.damaged, 0u);
}

TEST(Fibres, MigrateWithSolePointersOnTheirStacks) {
  const size_t count = ManyFibres();
  const size_t rounds = 4;
  fibre_outcome outcome = run_fibres(count, rounds);
  EXPECT_EQ(outcome.checks, 2 * count * (rounds - 1));
  EXPECT_EQ(outcome.migrations, count * (rounds - 1));
  EXPECT_EQ(outcome.damaged, 0u);
  EXPECT_GE(test_stats().cycles, rounds);
}

TEST(Fibres, MayEndTheirThread) {
  if (test_is_under_asan()) GTEST_SKIP() << "it keeps the red zones of the abandoned frames";
  fibre_outcome outcome = run_thread_that_exits_on_a_fibre();
  EXPECT_EQ(outcome.checks, 1u);
  EXPECT_EQ(outcome.damaged, 0u);
}

TEST(FibresDeathTest, MisuseIsNamed) {
  char stack[64];
  EXPECT_DEATH(gyre_add_fibre(stack, sizeof stack), "no stack");
  EXPECT_DEATH(gyre_begin_fibre(), "without gyre_switch_fibre");
}

}  // namespace
