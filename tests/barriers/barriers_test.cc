#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <functional>
#include <string>

#include "tests/barriers/scenarios.h"

namespace {

using Scenario = std::function<void()>;

constexpr gyre_plan_id kPlans[] = {GYRE_PLAN_CONCURRENT, GYRE_PLAN_GENERATIONAL,
                                   GYRE_PLAN_CONSERVATIVE};
constexpr gyre_operation kWrites[] = {GYRE_OPERATION_STORE, GYRE_OPERATION_ATOMIC,
                                      GYRE_OPERATION_BULK_WRITE, GYRE_OPERATION_FOREIGN_WRITE};
constexpr unsigned kWriteMechanisms[] = {GYRE_MECHANISM_FIELD, GYRE_MECHANISM_OBJECT,
                                         GYRE_MECHANISM_SLICE};
constexpr bool kPlain = false, kVerified = true;

// Gyre names the very field that the scenario has said is to blame.
class NamesTheBlamedField {
 public:
  using is_gtest_matcher = void;
  void DescribeTo(std::ostream *out) const { *out << "names the blamed field"; }
  void DescribeNegationTo(std::ostream *out) const { *out << "does not name it"; }

  bool MatchAndExplain(const std::string &output, std::ostream *) const {
    char field[64];
    return sscanf(output.c_str(), "blame %63[^\n]", field) == 1 &&
           output.find("does not hold: " + std::string(field) + " ") != std::string::npos;
  }
};

[[noreturn]] void RunInChild(gyre_plan_id plan, bool verify, const Scenario &scenario) {
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  gyre_options options = {};
  options.plan = plan;
  options.verify = verify;
  options.manual_finalizers = true;  // A finalizer thread's registers could keep a neighbour alive.
  gyre_configure(&options);
  gyre_set_warning_hook([](gyre_warning, const char *message) {
    fputs(message, stderr);
    _exit(1);
  });
  scenario();
  _exit(0);
}

void ExpectSuccess(gyre_plan_id plan, bool verify, const Scenario &scenario) {
  EXPECT_EXIT(RunInChild(plan, verify, scenario), testing::ExitedWithCode(0), "")
      << (verify ? "with" : "without") << " GYRE_VERIFY";
}

class Plan : public testing::TestWithParam<gyre_plan_id> {
 protected:
  static void Works(const Scenario &scenario) {
    ExpectSuccess(GetParam(), kPlain, scenario);
    ExpectSuccess(GetParam(), kVerified, scenario);
  }

  static void Fails(bool verify, const Scenario &scenario, const char *message) {
    EXPECT_DEATH(RunInChild(GetParam(), verify, scenario), message);
  }

  static void IsReported(const Scenario &scenario) {
    const testing::Matcher<const std::string &> report = NamesTheBlamedField();
    EXPECT_DEATH(RunInChild(GetParam(), kVerified, scenario), report);
  }

  static gyre_barrier_need Need(gyre_operation operation) {
    return gyre_get_specification(GetParam())->needs[operation];
  }

  // Whether some write that may use this mechanism needs that half of it.
  static bool Needs(unsigned mechanism, bool gyre_barrier_need::*half) {
    bool needed = false;
    for (auto write : kWrites) needed |= Need(write).mechanisms & mechanism && Need(write).*half;
    return needed;
  }
};

TEST_P(Plan, EveryWriteKeepsAYoungValue) { Works(scenario_young_value_survives); }
TEST_P(Plan, EveryWriteKeepsWhatItOverwritesDuringMarking) {
  Works(scenario_value_moved_during_marking_survives);
}
TEST_P(Plan, EveryWriteLetsWhatItOverwritesDie) { Works(scenario_overwritten_value_dies); }
TEST_P(Plan, BulkOperationsMatchMemmove) { Works(scenario_bulk_operations_match_memmove); }
TEST_P(Plan, CopiesFromMemoryThatAnObjectOwns) { Works(scenario_copy_from_foreign_memory); }
TEST_P(Plan, AtomicsSeeThroughOldAddresses) { Works(scenario_atomics_see_through_old_addresses); }
TEST_P(Plan, RunsAMutatorInAssembly) { Works(scenario_assembly_mutator); }

TEST_P(Plan, ReadBarrierIsNeededJustIfSpecified) {
  Works([] { scenario_read_after_moving(true); });
  Scenario omitted = [] { scenario_read_after_moving(false); };
  if (Need(GYRE_OPERATION_READ).mechanisms) {
    Fails(kPlain, omitted, "has moved or died, and a pointer to it was hidden");
  } else {
    Works(omitted);
  }
}

TEST_P(Plan, WeakReadBarrierIsNeededJustIfSpecified) {
  Works([] { scenario_read_weak_during_marking(true); });
  Scenario omitted = [] { scenario_read_weak_during_marking(false); };
  if (Need(GYRE_OPERATION_WEAK_READ).mechanisms) {
    Fails(kPlain, omitted, "is_item.refugee, NUMBER. is false");
    IsReported(omitted);
  } else {
    Works(omitted);
  }
}

TEST_P(Plan, AfterIsNeededJustIfSpecified) {
  for (unsigned mechanism : kWriteMechanisms) {
    SCOPED_TRACE(mechanism);
    auto store = [=](omission omitted) -> Scenario {
      return [=] { scenario_store_young_value(mechanism, omitted); };
    };
    if (!Needs(mechanism, &gyre_barrier_need::after)) {
      Works(store(OMIT_BOTH));
      continue;
    }
    Fails(kVerified, store(OMIT_AFTER), "between a write barrier's \"before\" and its \"after\"");
    Fails(kPlain, store(OMIT_LOGGING_AFTER), "is_item.young_item, NUMBER. is false");
    IsReported(store(OMIT_LOGGING_AFTER));
    IsReported(store(OMIT_BOTH));
  }
}

TEST_P(Plan, BeforeIsNeededJustIfSpecified) {
  for (unsigned mechanism : kWriteMechanisms) {
    SCOPED_TRACE(mechanism);
    auto overwrite = [=](omission omitted) -> Scenario {
      return [=] { scenario_overwrite_during_marking(mechanism, omitted); };
    };
    if (!Needs(mechanism, &gyre_barrier_need::before)) {
      Works(overwrite(OMIT_BOTH));
      continue;
    }
    Fails(kPlain, overwrite(OMIT_BEFORE), "\"after\" was called with no \"before\"");
    if (GetParam() != GYRE_PLAN_CONCURRENT) continue;  // Only there does "before" log anything.
    Fails(kPlain, overwrite(OMIT_LOGGING_BEFORE), "is_item.refugee, NUMBER. is false");
    IsReported(overwrite(OMIT_LOGGING_BEFORE));
  }
}

INSTANTIATE_TEST_SUITE_P(, Plan, testing::ValuesIn(kPlans), [](const auto &info) {
  return std::string(gyre_get_specification(info.param)->plan_name);
});

TEST(Policy, RememberLogsAFieldOnceInACycle) {
  ExpectSuccess(GYRE_PLAN_GENERATIONAL, kPlain, scenario_field_is_logged_once);
}

TEST(Policy, SnapshotLogsAnObjectOnceInACycle) {
  ExpectSuccess(GYRE_PLAN_CONCURRENT, kPlain, scenario_object_is_logged_once);
}

TEST(Policy, ANewOneSeesTheSameChangesThroughEveryMechanism) {
  ExpectSuccess(GYRE_PLAN_CONCURRENT, kPlain, scenario_counting_policy);
  ExpectSuccess(GYRE_PLAN_GENERATIONAL, kPlain, scenario_counting_policy);
}

std::string Describe(gyre_barrier_need need) {
  const char *const names[] = {"field", "object", "slice", "recording read", "weak read"};
  std::string text;
  for (size_t bit = 0; bit < std::size(names); bit++) {
    if (need.mechanisms >> bit & 1) text += (text.empty() ? "" : " or ") + std::string(names[bit]);
  }
  if (need.before) text += ", before";
  if (need.after) text += need.before ? " and after" : ", after";
  return text.empty() ? "none" : text;
}

TEST(Specification, IsTheTableInTheDocs) {
  const char *const operations[] = {"STORE",         "ATOMIC", "BULK_WRITE",
                                    "FOREIGN_WRITE", "READ",   "WEAK_READ"};
  static_assert(std::size(operations) == GYRE_OPERATION_COUNT);
  std::string table = "| `GYRE_OPERATION_` |";
  for (auto plan : kPlans)
    table += " `" + std::string(gyre_get_specification(plan)->plan_name) + "` |";
  table += "\n| --- | --- | --- | --- |\n";
  for (size_t i = 0; i < GYRE_OPERATION_COUNT; i++) {
    table += "| `" + std::string(operations[i]) + "` |";
    for (auto plan : kPlans) table += " " + Describe(gyre_get_specification(plan)->needs[i]) + " |";
    table += "\n";
  }
  std::string page;
  std::getline(std::ifstream("docs/barriers.md"), page, '\0');
  EXPECT_NE(page.find(table + "\n"), std::string::npos) << "docs/barriers.md lacks:\n" << table;
}

}  // namespace
