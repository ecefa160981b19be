// GYRE_GRAPH_SEED picks the operations; with several threads, their order is the scheduler's.
// GYRE_GRAPH_SECONDS is the least time for which each case runs.

#include "tests/graph/graph.h"

#include <gtest/gtest.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "tests/support/support.h"

namespace {

uint64_t NumberFrom(const char *variable, uint64_t otherwise) {
  const char *text = getenv(variable);
  return text && *text ? strtoull(text, nullptr, 0) : otherwise;
}

bool IsEmulated() {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  return emulator && *emulator;
}

using Case = std::tuple<int, int>;

class Graph : public testing::TestWithParam<Case> {
 protected:
  uint64_t Moved() const { return test_stats().objects_moved - before_.objects_moved; }
  uint64_t Faults() const { return test_stats().barrier_faults - before_.barrier_faults; }

  // What a run must have included, for its agreement with the model to mean anything.
  const char *Missing() const {
    if (!totals_.survivors || !totals_.cleared || !totals_.finalized) return "survivors or deaths";
    if (test_plan() != GYRE_PLAN_CONSERVATIVE && !Moved()) return "moves";
    if (test_plan() == GYRE_PLAN_CONCURRENT && !Faults()) return "faults";
    return nullptr;
  }

  const gyre_stats before_ = test_stats();
  graph_totals totals_ = {};
};

TEST_P(Graph, AgreesWithItsModel) {
  constexpr uint64_t kMostExtraRounds = 500;
  uint64_t random = NumberFrom("GYRE_GRAPH_SEED", 1), rounds = 0;
  const uint64_t seconds = NumberFrom("GYRE_GRAPH_SECONDS", 0);
  const uint64_t end = test_now() + seconds * 1000000000;
  printf("GYRE_GRAPH_SEED=%" PRIu64 "\n", random);
  fflush(stdout);
  graph_round round = {};
  round.barriers = static_cast<graph_barriers>(std::get<0>(GetParam()));
  round.threads = std::get<1>(GetParam());
  round.steps = (IsEmulated() ? 2000 : 8000) * (seconds ? 8 : 1);
  random += std::get<0>(GetParam()) * GRAPH_MAX_THREADS + round.threads;
  for (uint64_t extra = 0; extra < kMostExtraRounds && (Missing() || test_now() < end); rounds++) {
    round.seed = test_random(&random);
    graph_run_round(&round, &totals_);
    extra += test_now() >= end;
  }
  printf("rounds %" PRIu64 ", objects %" PRIu64 ", survivors %" PRIu64 ", cleared %" PRIu64
         ", finalized %" PRIu64 ", cycles %" PRIu64 ", moved %" PRIu64 ", faults %" PRIu64 "\n",
         rounds, totals_.objects, totals_.survivors, totals_.cleared, totals_.finalized,
         test_stats().cycles - before_.cycles, Moved(), Faults());
  EXPECT_STREQ(Missing(), nullptr);
  EXPECT_EQ(Moved() > 0, test_plan() != GYRE_PLAN_CONSERVATIVE);
  EXPECT_EQ(Faults() > 0, test_plan() == GYRE_PLAN_CONCURRENT);
  EXPECT_EQ(test_stats().zombies, 0u);
}

std::string NameOf(const testing::TestParamInfo<Case> &info) {
  const char *const barriers[] = {"field", "object", "slice", "mixed"};
  return barriers[std::get<0>(info.param)] + ("_" + std::to_string(std::get<1>(info.param)));
}

INSTANTIATE_TEST_SUITE_P(, Graph,
                         testing::Combine(testing::Range(0, GRAPH_MIXED_BARRIERS + 1),
                                          testing::Values(1, 2, int{GRAPH_MAX_THREADS})),
                         NameOf);

}  // namespace
