#include <gtest/gtest.h>

#include "tests/fibres/scheduler.h"
#include "tests/support/support.h"

namespace {

TEST(Fibres, KeepAnObjectUntilTheyAreRemoved) { EXPECT_TRUE(object_lives_as_long_as_its_fibre()); }

TEST(Fibres, MigrateWithSolePointersOnTheirStacks) {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  bool slow = (emulator && *emulator) || getenv("GYRE_STRESS");
  const size_t count = !slow && test_plan() == GYRE_PLAN_CONCURRENT ? 100000 : 1000;
  const size_t rounds = 4;
  fibre_outcome outcome = run_fibres(count, rounds);
  EXPECT_EQ(outcome.checks, 2 * count * (rounds - 1));
  EXPECT_EQ(outcome.migrations, count * (rounds - 1));
  EXPECT_EQ(outcome.damaged, 0u);
  EXPECT_GE(test_stats().cycles, rounds);
}

TEST(Fibres, MayEndTheirThread) {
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
