// Broken rules are reported and survived: invalid references, unpublished objects, retain counts.

#include <thread>

#include "tests/life/fixture.h"

namespace {

node *Interior(node *object) { return reinterpret_cast<node *>(&object->id); }
uintptr_t Bits(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

class Validation : public LifeTest {};

TEST_F(Validation, NullImmediatesAndObjectStartsAreSilent) {
  static gyre_tagged_field tagged;
  Briefly([] {
    GYRE_STORE(root, new_node(1));
    node *global = GYRE_LOAD(root);
    for (size_t bytes : {0, 1, 300, 20000, 300000}) {
      GYRE_STORE(global->payload, gyre_alloc_bytes(bytes));
    }
    GYRE_STORE(global->payload, nullptr);
    GYRE_STORE_REF(tagged, gyre_ref_to(global, 0));
    GYRE_STORE_REF(tagged, gyre_ref_from_bits(Bits(global) + 1));
  });
  ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 0);
}

TEST_F(Validation, AnInteriorPointerIsReportedOnceASiteAndStored) {
  Briefly([] {
    GYRE_STORE(root, new_node(1));
    node *global = GYRE_LOAD(root);
    for (int i = 0; i < 3; i++) {
      node *interior = Interior(new_node(2));
      GYRE_STORE(other_root, interior);
      EXPECT_EQ(GYRE_RECORD(other_root).bits, Bits(interior));
    }
    EXPECT_TRUE(LastWarningHas("other_root at tests/life/validation_test.cc:"));
    EXPECT_TRUE(LastWarningHas("is 32 bytes into an object"));
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
    GYRE_STORE(other_root, Interior(global));
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
  });
}

TEST_F(Validation, EveryKindOfStoreIsChecked) {
  Briefly([] {
    node *interior = Interior(new_node(1));
    GYRE_EXCHANGE(root, interior);
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
    EXPECT_TRUE(GYRE_COMPARE_AND_SWAP(other_root, nullptr, interior));
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
    GYRE_STORE(watcher, interior);
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
    GYRE_FILL_FIELDS(&root, gyre_ref_from_bits(0x1230), 1);
    EXPECT_TRUE(LastWarningHas("0x1230 is no object"));
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
  });
}

TEST_F(Validation, AStoreInALocalObjectIsCheckedOnlyUnderVerify) {
  SKIP_UNLESS(IsConcurrent());
  gyre_collect();  // So that no cycle comes by itself, and promotes the object.
  Briefly([] {
    node *local = new_node(1);
    GYRE_STORE(local->next, Interior(local));
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, settings().verify);
    GYRE_STORE(root, local);
    GYRE_STORE(local->other, Interior(local));
    ExpectWarnings(GYRE_WARNING_INVALID_REFERENCE, 1);
  });
}

TEST_F(Validation, TheCollectorSurvivesInvalidWordsAcrossMarkingAndMoves) {
  constexpr long kLength = 2000;
  static long outside_the_heap;
  static const uintptr_t wild[] = {1, 0x1230, Bits(&outside_the_heap), UINTPTR_MAX,
                                   uintptr_t{1} << 47};
  Briefly([] {
    GYRE_STORE(root, new_sparse_chain(kLength));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      // Into a live object, into one that is dead otherwise, into free space, and far off.
      uintptr_t computed[] = {Bits(at) + 1, Bits(Interior(at)), Bits(Interior(new_node(0))),
                              Bits(new_node(0)) + 4096, Bits(at) + (64 << 20)};
      GYRE_STORE_REF(at->other, gyre_ref_from_bits(computed[at->id % 5]));
      GYRE_STORE_REF(at->weak, gyre_ref_from_bits(computed[at->id % 4]));
      GYRE_STORE_REF(at->payload, gyre_ref_from_bits(wild[at->id % 5]));
    }
  });
  EXPECT_GT(test_warning_count(GYRE_WARNING_INVALID_REFERENCE), 0u);
  test_capture_warnings();
  CollectAndMoveRootChain();
  for (int cycle = 0; cycle < 3; cycle++) collect_and_overwrite();
  Briefly([] {
    ASSERT_TRUE(is_intact_chain(GYRE_LOAD(root), kLength));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      ASSERT_EQ(GYRE_RECORD(at->payload).bits, wild[at->id % 5]);
    }
  });
}

TEST_F(Validation, TheDefaultHookPrintsABacktrace) {
  gyre_warning_hook *counting = gyre_set_warning_hook(nullptr);
  testing::internal::CaptureStderr();
  GYRE_STORE_REF(root, gyre_ref_from_bits(0x1230));
  std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_EQ(gyre_set_warning_hook(counting), nullptr);
  EXPECT_EQ(printed.find("gyre: warning: store to root at "), 0u) << printed;
  EXPECT_NE(printed.find("TheDefaultHookPrintsABacktrace"), std::string::npos) << printed;
}

TEST_F(Validation, AHookRunsOnTheGuiltyThreadAndMayUseGyre) {
  static pid_t called_on;
  gyre_set_warning_hook([](gyre_warning warning, const char *) {
    EXPECT_EQ(warning, GYRE_WARNING_INVALID_REFERENCE);
    called_on = gettid();
    GYRE_STORE(other_root, new_chain(3));
    gyre_collect();
  });
  Briefly([] {
    GYRE_STORE_REF(root, gyre_ref_from_bits(0x1230));
    EXPECT_EQ(called_on, gettid());
    EXPECT_TRUE(is_intact_chain(GYRE_LOAD(other_root), 3));
  });
}

struct Misuse {
  const char *name;
  void (*commit)(node *anothers);
};

using Unpublished = LifeTestOf<Misuse>;

TEST_P(Unpublished, IsReportedWithBothThreads) {
  // Under stress, a cycle would promote the object at any moment.
  SKIP_UNLESS(IsConcurrent() && settings().verify && !settings().stress);
  gyre_collect();
  Briefly([] {
    pthread_setname_np(pthread_self(), "maker");
    node *local = new_chain(2);
    pid_t user;
    std::thread([&] {
      pthread_setname_np(pthread_self(), "user");
      user = gettid();
      GetParam().commit(local);
    }).join();
    GYRE_STORE(root, nullptr);
    EXPECT_TRUE(LastWarningHas("thread " + std::to_string(user) + " \"user\" "));
    EXPECT_TRUE(LastWarningHas("local to thread " + std::to_string(gettid()) + " \"maker\""));
    ExpectWarnings(GYRE_WARNING_UNPUBLISHED, 1);
  });
}

const Misuse kMisuses[] = {
    {"LoadFromIt", [](node *anothers) { GYRE_LOAD(anothers->next); }},
    {"StoreInIt", [](node *anothers) { GYRE_STORE(anothers->other, nullptr); }},
    {"StoreIt", [](node *anothers) { GYRE_STORE(root, anothers); }},
    {"HashIt", [](node *anothers) { gyre_identity_hash(anothers); }},
};

INSTANTIATE_TEST_SUITE_P(When, Unpublished, testing::ValuesIn(kMisuses), ByName);

class Retain : public LifeTest {
 protected:
  static void ReleaseWatched(long times) {
    Briefly([&] {
      for (long i = 0; i < times; i++) gyre_release(GYRE_LOAD(watcher));
    });
    collect_and_overwrite();
  }
};

TEST_F(Retain, IsCountedBeyondSixteenBits) {
  constexpr long kTimes = 70000;
  Briefly([] {
    node *chain = new_chain(3);
    GYRE_STORE(watcher, chain);
    for (long i = 0; i < kTimes; i++) gyre_retain(chain);
  });
  ReleaseWatched(kTimes - 1);
  Briefly([] { EXPECT_TRUE(is_intact_chain(GYRE_LOAD(watcher), 3)); });
  ReleaseWatched(1);
  EXPECT_FALSE(WatchedIsAlive());
}

TEST_F(Retain, PinsTheObjectButNotWhatItReaches) {
  uintptr_t address;
  Briefly([&] {
    GYRE_STORE(root, new_sparse_chain(2000));
    node *first = GYRE_LOAD(root);
    EXPECT_EQ(gyre_retain(Interior(first)), Interior(first));
    address = test_disguise(first);
  });
  CollectAndMoveRootChain();
  Briefly([&] {
    EXPECT_EQ(GYRE_LOAD(root), test_reveal(address));
    gyre_release(GYRE_LOAD(root));
  });
}

TEST_F(Retain, CountsAreExactAcrossThreadsAndCycles) {
  Briefly([] { GYRE_STORE(watcher, static_cast<node *>(gyre_retain(new_node(1)))); });
  test_start_collecting();
  std::thread threads[4];
  for (std::thread &thread : threads) {
    thread = std::thread([] {
      for (int i = 0; i < 5000; i++) gyre_release(gyre_retain(GYRE_LOAD(watcher)));
      gyre_retain(GYRE_LOAD(watcher));
      test_scrub_stack();
    });
  }
  for (std::thread &thread : threads) thread.join();
  test_stop_collecting();
  ReleaseWatched(4);
  EXPECT_TRUE(WatchedIsAlive());
  ReleaseWatched(1);
  EXPECT_FALSE(WatchedIsAlive());
}

TEST_F(Retain, ReleasingTooOftenIsReportedAndChangesNothing) {
  Briefly([] {
    node *object = new_node(1);
    GYRE_STORE(watcher, object);
    gyre_release(gyre_retain(object));
    gyre_release(object);
    EXPECT_TRUE(LastWarningHas("not retained"));
    ExpectWarnings(GYRE_WARNING_OVER_RELEASE, 1);
    gyre_retain(object);
  });
  ReleaseWatched(0);
  EXPECT_TRUE(WatchedIsAlive());
  ReleaseWatched(1);
  EXPECT_FALSE(WatchedIsAlive());
}

TEST_F(Retain, WhatIsNoObjectIsReportedExceptNull) {
  EXPECT_EQ(gyre_retain(nullptr), nullptr);
  gyre_release(nullptr);
  uintptr_t freed;
  Briefly([&] { freed = test_disguise(gyre_alloc_bytes(1 << 20)); });
  test_collect();
  Briefly([&] {
    for (void *pointer : {static_cast<void *>(&freed), test_reveal(freed)}) {
      EXPECT_EQ(gyre_retain(pointer), pointer);
      EXPECT_TRUE(LastWarningHas("gyre_retain"));
      gyre_release(pointer);
      ExpectWarnings(GYRE_WARNING_NOT_AN_OBJECT, 2);
    }
  });
}

}  // namespace
