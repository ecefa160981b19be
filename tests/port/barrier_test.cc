// The inline sequences of <gyre/port.h>, as each compiler variant builds them.

#include "tests/port/barrier.h"

#include <gtest/gtest.h>
#include <gyre/port.h>

#include <thread>

#include "tests/port/harness.h"

__attribute__((used)) __thread test_context gyre_this_context;

namespace {

constexpr size_t kRingWords = GYRE_PORT_RING_BYTES / sizeof(void *);

TEST(Use, ReturnsAGoodPointerUnchanged) {
  MovedPage page;
  char *last_byte = page.new_address + page.size - 1;
  EXPECT_EQ(barrier_use(last_byte), last_byte);
  EXPECT_EQ(page.faults, 0);
}

TEST(Use, ReturnsThePatchedPointer) {
  MovedPage page;
  EXPECT_EQ(barrier_use(page.old_address + 48), page.new_address + 48);
  EXPECT_EQ(page.faults, 1);
  EXPECT_EQ(page.access.kind, GYRE_ACCESS_USE);
}

TEST(Record, LogsEachFieldAndWraps) {
  alignas(2 * GYRE_PORT_RING_BYTES) static void *ring[2 * kRingWords];
  void *fields[3 * kRingWords];
  gyre_this_context.ring_cursor = ring;
  for (size_t i = 0; i < std::size(fields); i++) {
    fields[i] = &ring[i % 7];
    ASSERT_EQ(barrier_record(&fields[i]), fields[i]);
    ASSERT_EQ(ring[i % kRingWords], &fields[i]);
    ASSERT_EQ(gyre_this_context.ring_cursor, &ring[(i + 1) % kRingWords]);
  }
  EXPECT_EQ(ring[kRingWords], nullptr);
}

TEST(Record, GoesOnFromAPatchedCursor) {
  MovedPage page;
  void **ring = reinterpret_cast<void **>(page.new_address);
  void *field = &page;
  gyre_this_context.ring_cursor = page.old_address;
  EXPECT_EQ(barrier_record(&field), field);
  EXPECT_EQ(page.faults, 1);
  EXPECT_EQ(page.access.kind, GYRE_ACCESS_ORDINARY);
  EXPECT_EQ(ring[0], &field);
  EXPECT_EQ(gyre_this_context.ring_cursor, &ring[1]);
}

TEST(Record, PatchingTheCursorLeavesTheFieldAlone) {
  MovedPage page;
  EXPECT_EQ(barrier_log_cursor(page.old_address), page.new_address + sizeof(void *));
  EXPECT_EQ(*reinterpret_cast<void **>(page.new_address), page.old_address);
}

TEST(Context, IsTheThreadLocalVariable) {
  auto check = [] { EXPECT_EQ(gyre_port_context(), &gyre_this_context); };
  check();
  std::thread(check).join();
}

ucontext_t fibre, scheduler;
void *seen[2];

void Yield() { swapcontext(&fibre, &scheduler); }

// Runs `body` on this thread until it yields, and the rest of it on another.
void ExpectEachThreadsContext(void (*body)()) {
  static char stack[1 << 18];
  getcontext(&fibre);
  fibre.uc_stack = {stack, 0, sizeof stack};
  fibre.uc_link = &scheduler;
  makecontext(&fibre, body, 0);
  auto resume = [](void **noted) {
    swapcontext(&scheduler, &fibre);
    EXPECT_EQ(*noted, &gyre_this_context);
  };
  resume(&seen[0]);
  std::thread(resume, &seen[1]).join();
}

TEST(Context, IsNotKeptAcrossACall) {
  ExpectEachThreadsContext([] { contexts_around_call(Yield, seen); });
}

TEST(Context, IsNotHoistedOutOfALoopThatCalls) {
  ExpectEachThreadsContext([] { contexts_in_loop(Yield, seen, 2); });
}

}  // namespace
