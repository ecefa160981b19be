// Finding values in the registers of a running or interrupted thread, and patching them.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "tests/port/harness.h"

namespace {

// Words that no earlier test has left on the stack, and which of them have been found.
class Needles {
 public:
  Needles() : values_(GYRE_TEST_MAX_VALUES), found_(GYRE_TEST_MAX_VALUES) {
    static uintptr_t next = 0x5eed000000000000;
    for (uintptr_t &value : values_) value = next++;
    next += GYRE_TEST_MAX_VALUES;
  }

  const uintptr_t *values() const { return values_.data(); }

  __attribute__((no_sanitize("address"))) void Search(const void *begin, const void *end) {
    EXPECT_EQ((reinterpret_cast<uintptr_t>(begin) | reinterpret_cast<uintptr_t>(end)) % 8, 0U);
    for (auto *word = static_cast<const uintptr_t *>(begin); word < end; word++) {
      size_t index = *word - values_[0];
      if (index < found_.size()) found_[index] = true;
    }
  }

  void ExpectFound(size_t count) const {
    for (size_t i = 0; i < count; i++) ASSERT_TRUE(found_[i]) << "value " << i << " of " << count;
  }

 private:
  std::vector<uintptr_t> values_;
  std::vector<char> found_;
};

TEST(Spill, FindsEveryCalleeSaveRegister) {
  struct Scan {
    Needles needles;
    const void *stack_end;
  } scan = {{}, __builtin_frame_address(0)};
  void (*search)(void *, void *) = [](void *stack_pointer, void *arg) {
    auto *scan = static_cast<Scan *>(arg);
    scan->needles.Search(stack_pointer, scan->stack_end);
  };
  size_t count = gyre_test_run(scan.needles.values(), reinterpret_cast<void *>(search), &scan,
                               gyre_test_fill_callee_saves);
  EXPECT_GT(count, 0U);
  scan.needles.ExpectFound(count);
}

TEST(Spill, KeepsTheStackAlignedAndCanBeUnwound) {
  auto leave = [](void *stack_pointer, void *) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(stack_pointer) % 16, 0U);
    throw 1;
  };
  EXPECT_THROW(gyre_arch_call_with_spilled_registers(leave, nullptr), int);
}

// Runs a stub that fills registers and faults. False if the processor cannot run it.
bool ExpectFoundAtFault(gyre_test_stub *fill, void (*search)(ucontext_t *, Needles *)) {
  Needles needles;
  MovedPage page;
  page.on_fault = [&](ucontext_t *context) { search(context, &needles); };
  std::optional<uintptr_t> count = RunIfSupported(fill, needles.values(), page.old_address);
  if (!count) return false;
  EXPECT_EQ(page.faults, 1);
  needles.ExpectFound(*count);
  return true;
}

TEST(SignalContext, ShowsGeneralRegisters) {
  auto search = [](ucontext_t *context, Needles *needles) {
    uintptr_t registers[GYRE_ARCH_MAX_REGISTERS];
    uintptr_t *end = registers + gyre_arch_general_registers(context, registers);
    needles->Search(registers, end);
    EXPECT_NE(std::find(registers, end, gyre_arch_stack_pointer(context)), end);
  };
  EXPECT_TRUE(ExpectFoundAtFault(gyre_test_fill_general_registers, search));
}

TEST(SignalContext, ShowsTheRedZone) {
  auto search = [](ucontext_t *context, Needles *needles) {
    auto *stack_pointer = reinterpret_cast<const char *>(gyre_arch_stack_pointer(context));
    needles->Search(stack_pointer - gyre_arch_red_zone(), stack_pointer);
  };
  EXPECT_TRUE(ExpectFoundAtFault(gyre_test_fill_red_zone, search));
}

TEST(SignalContext, ShowsVectorRegisters) {
  auto search = [](ucontext_t *context, Needles *needles) {
    auto visit = [](const void *begin, const void *end, void *arg) {
      static_cast<Needles *>(arg)->Search(begin, end);
    };
    gyre_arch_visit_vector_registers(context, visit, needles);
  };
  for (const gyre_test_vector_set *set = gyre_test_vector_sets; set->name; set++) {
    SCOPED_TRACE(set->name);
    bool ran = ExpectFoundAtFault(set->fill, search);
    EXPECT_TRUE(ran || set != gyre_test_vector_sets);
    if (!ran) printf("This processor cannot run %s.\n", set->name);
  }
}

TEST(SignalContext, NeverOffersTheStackPointerForPatching) {
  MovedPage page;
  page.on_fault = [](ucontext_t *context) {
    EXPECT_EQ(gyre_arch_register(context, -1), nullptr);
    EXPECT_EQ(gyre_arch_register(context, GYRE_ARCH_MAX_REGISTERS), nullptr);
    for (int number = 0; number < GYRE_ARCH_MAX_REGISTERS; number++) {
      uintptr_t *place = gyre_arch_register(context, number);
      if (place == nullptr) continue;
      uintptr_t stack_pointer = gyre_arch_stack_pointer(context), pc = gyre_arch_pc(context);
      *place ^= 16;
      EXPECT_EQ(gyre_arch_stack_pointer(context), stack_pointer);
      EXPECT_EQ(gyre_arch_pc(context), pc);
      *place ^= 16;
    }
  };
  gyre_test_load_without_use(page.old_address);
}

struct Outcome {
  std::optional<uintptr_t> result;
  std::vector<char> memory;
  bool wrote;
};

// Runs a sample on the middle of 4 KiB, which `seed` fills, through the address `start`.
Outcome RunSample(const gyre_test_sample &sample, MovedPage &page, char *start, uint64_t seed) {
  uint64_t before[512];
  for (uint64_t &word : before) word = seed = seed * 6364136223846793005U + 1;
  memcpy(page.new_address, before, sizeof before);
  std::optional<uintptr_t> result = RunIfSupported(sample.stub, start + sizeof before / 2);
  return {result,
          {page.new_address, page.new_address + sizeof before},
          memcmp(page.new_address, before, sizeof before) != 0};
}

TEST(OrdinaryAccess, IsPatchedInEveryFormWithEveryBase) {
  MovedPage page;
  int ran = 0, listed = 0;
  for (const gyre_test_sample *sample = gyre_test_samples; sample->text; sample++, listed++) {
    SCOPED_TRACE(sample->text);
    Outcome expected = RunSample(*sample, page, page.new_address, 1);
    if (!expected.result) continue;
    ran++;
    ASSERT_TRUE(expected.wrote ||
                expected.result != RunSample(*sample, page, page.new_address, 2).result ||
                expected.result != RunSample(*sample, page, page.new_address, 3).result)
        << "the sample does not depend on memory";

    page.faults = 0;
    Outcome patched = RunSample(*sample, page, page.old_address, 1);
    ASSERT_EQ(page.faults, 1);
    ASSERT_EQ(page.access.kind, GYRE_ACCESS_ORDINARY);
    ASSERT_EQ(page.access.base, sample->base);
    ASSERT_TRUE(patched.result == expected.result);
    ASSERT_TRUE(patched.memory == expected.memory);
  }
  printf("This processor ran %d of %d samples.\n", ran, listed);
  EXPECT_GT(ran, listed / 2);
}

TEST(TestSupport, LoadWithoutUseFaultsInsideItsRange) {
  MovedPage page;
  reinterpret_cast<long *>(page.new_address)[1] = 42;
  const char *pc = nullptr;
  page.on_fault = [&](ucontext_t *context) {
    pc = reinterpret_cast<const char *>(gyre_arch_pc(context));
  };
  EXPECT_EQ(gyre_test_load_without_use(page.old_address), 42);
  EXPECT_EQ(page.access.kind, GYRE_ACCESS_ORDINARY);
  EXPECT_TRUE(pc >= gyre_test_load_without_use_begin && pc < gyre_test_load_without_use_end);
}

TEST(TestSupport, SingleStepsIfItSaysSo) {
  volatile int steps = 0;
  ScopedHandler handler(SIGTRAP, [&](ucontext_t *) { steps = steps + 1; });
  gyre_test_single_step(true);
  gyre_arch_relax();
  gyre_test_single_step(false);
  int steps_while_on = steps;
  gyre_arch_relax();
  EXPECT_EQ(steps, steps_while_on);
  EXPECT_EQ(steps_while_on > 0, gyre_test_can_single_step());
}

}  // namespace
