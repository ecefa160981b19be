// Finalizers, and what happens when they resurrect an object.

#include <mutex>

#include "tests/life/fixture.h"

namespace {

// The runs of the finalizers that one test has added.
std::atomic<long> runs;

using Action = void(node *dead);

void Finalize(node *object, Action *action) {
  auto run = [](void *dead, void *data) {
    reinterpret_cast<Action *>(data)(static_cast<node *>(dead));
    runs++;
  };
  gyre_add_finalizer(object, run, reinterpret_cast<void *>(action));
}

void Ignore(node *) {}

// Leaves the work to the finalizer thread, if there is one.
void AwaitRuns(long expected) {
  if (!settings().manual_finalizers) WaitUntil([&] { return runs >= expected; });
  Briefly(gyre_run_finalizers);
  EXPECT_EQ(runs, expected);
}

void CollectAndAwaitRuns(long expected) {
  collect_and_overwrite();
  AwaitRuns(expected);
}

class Finalizer : public LifeTest {
 protected:
  void SetUp() override {
    test_collect();
    Briefly(gyre_run_finalizers);
    runs = 0;
    LifeTest::SetUp();
  }
};

TEST_F(Finalizer, RunsOnceAfterDeathOnTheObjectWhereverItHasMoved) {
  constexpr long kLength = 2000;
  static std::atomic<long> id_sum;
  uint64_t counted = test_stats().finalizers_run;
  Briefly([] {
    GYRE_STORE(root, new_sparse_chain(kLength));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      Finalize(at, [](node *dead) { id_sum += is_intact(dead, dead->id) ? dead->id : 0; });
    }
  });
  CollectAndMoveRootChain();
  CollectAndAwaitRuns(0);
  GYRE_STORE(root, nullptr);
  for (int cycle = 0; cycle < 3; cycle++) CollectAndAwaitRuns(kLength);
  EXPECT_EQ(id_sum.exchange(0), kLength * (kLength + 1) / 2);
  EXPECT_EQ(test_stats().finalizers_run - counted, uint64_t{kLength});
}

TEST_F(Finalizer, ALocalObjectMayHaveSeveralAndKeepsItsContentsForThem) {
  Briefly([] {
    [] {
      node *chain = new_young_chain(5);
      for (int i = 0; i < 3; i++) {
        Finalize(chain, [](node *dead) { EXPECT_TRUE(is_intact_chain(dead, 5)); });
      }
    }();
    test_scrub_stack();
    gyre_collect_local();
    test_churn(128 << 10);
  });
  CollectAndAwaitRuns(3);
}

TEST_F(Finalizer, WaitsInTheQueueUntilTheProgramDrainsIt) {
  SKIP_UNLESS(settings().manual_finalizers);
  static pid_t ran_on;
  Briefly([] {
    Finalize(new_sparse_chain(2000), [](node *dead) {
      ran_on = gettid();
      EXPECT_TRUE(is_intact_chain(dead, 2000));
      EXPECT_EQ(gyre_run_finalizers(), 0u);
    });
  });
  for (int cycle = 0; cycle < 3; cycle++) collect_and_overwrite();
  EXPECT_EQ(runs, 0);
  Briefly([] {
    EXPECT_EQ(gyre_run_finalizers(), 1u);
    EXPECT_EQ(ran_on, gettid());
    EXPECT_EQ(gyre_run_finalizers(), 0u);
  });
}

TEST_F(Finalizer, NeverRunsInAnAllocationSoItMayTakeTheAllocatorsLock) {
  static std::mutex lock;
  static thread_local bool is_allocating;
  Briefly([] {
    std::lock_guard<std::mutex> holding(lock);
    Briefly([] {
      Finalize(new_node(1), [](node *) {
        ASSERT_FALSE(is_allocating);
        std::lock_guard<std::mutex> taking(lock);
      });
    });
    is_allocating = true;
    for (uint64_t last = test_stats().cycles + 2; test_stats().cycles < last;) {
      GYRE_STORE(root, GYRE_NEW_ARRAY(node, 20000));  // Too big to be young under any plan.
    }
    EXPECT_EQ(runs, 0);
  });
  CollectAndAwaitRuns(1);
}

TEST_F(Finalizer, MayAllocateCollectPublishAndAddFinalizers) {
  Briefly([] {
    Finalize(new_chain(5), [](node *dead) {
      node *held = new_chain(100);
      GYRE_STORE(root, new_chain(7));
      Finalize(GYRE_LOAD(root), Ignore);
      test_churn(256 << 10);
      gyre_collect_local();
      collect_and_overwrite();
      EXPECT_TRUE(is_intact_chain(held, 100));
      EXPECT_TRUE(is_intact_chain(dead, 5));
    });
  });
  CollectAndAwaitRuns(1);
  CollectAndAwaitRuns(1);
  Briefly([] { EXPECT_TRUE(is_intact_chain(GYRE_EXCHANGE(root, nullptr), 7)); });
  WaitUntil([] {
    test_collect();  // The finalizer thread may hold it for a moment longer.
    Briefly(gyre_run_finalizers);
    return runs == 2;
  });
}

TEST_F(Finalizer, ACycleIsFinalizedAndEachMemberCanReadTheOthers) {
  constexpr long kLength = 10;
  Briefly([] {
    node *first = new_chain(kLength);
    for (node *at = first; at; at = GYRE_LOAD(at->next)) {
      GYRE_STORE(at->other, first);
      Finalize(at, [](node *dead) {
        collect_and_overwrite();
        EXPECT_TRUE(is_intact_chain(GYRE_LOAD(dead->other), kLength));
      });
    }
  });
  CollectAndAwaitRuns(kLength);
}

TEST_F(Finalizer, FindsWeakReferencesToTheDeadClearedAndOthersKept) {
  Briefly([] {
    node *live = new_node(0), *chain = new_chain(2), *second = GYRE_LOAD(chain->next);
    GYRE_STORE(root, live);
    GYRE_STORE(watcher, chain);
    GYRE_STORE(live->weak, second);
    GYRE_STORE(live->payload, gyre_new_ephemeron(chain, live));
    GYRE_STORE(chain->weak, live);
    GYRE_STORE(second->weak, new_node(3));
    Finalize(chain, [](node *dead) {
      node *alive = GYRE_LOAD(root);
      EXPECT_EQ(GYRE_LOAD(watcher), nullptr);
      EXPECT_EQ(GYRE_LOAD(alive->weak), nullptr);
      EXPECT_FALSE(gyre_ephemeron_key(static_cast<gyre_ephemeron *>(GYRE_LOAD(alive->payload))));
      EXPECT_EQ(GYRE_LOAD(dead->weak), alive);
      EXPECT_EQ(GYRE_LOAD(GYRE_LOAD(dead->next)->weak), nullptr);
    });
  });
  CollectAndAwaitRuns(1);
}

// The victim is a chain with ballast, so that the live bytes show whether it has been freed.
constexpr long kVictimLength = 5;
constexpr size_t kBallast = 2 << 20;

node_field *root_range;
uintptr_t left_retained;

struct Deed {
  const char *name;
  Action *commit;
  node *(*find_zombie)();  // NULL if there is to be none.
};

class Resurrection : public Finalizer, public testing::WithParamInterface<Deed> {
 protected:
  void SetUp() override {
    Finalizer::SetUp();
    root_range = new node_field[1]();
    GYRE_ADD_ROOTS(root_range, 1);
  }

  void TearDown() override {
    gyre_remove_roots(root_range);
    delete[] root_range;
    Finalizer::TearDown();
  }

  static void MakeVictim() {
    GYRE_STORE(root, new_node(0));
    node *victim = new_chain(kVictimLength);
    GYRE_STORE(victim->other, victim);
    GYRE_STORE(victim->payload, gyre_alloc_bytes(kBallast));
    GYRE_STORE(watcher, victim);
    Finalize(victim, GetParam().commit);
  }

  static void ExpectZombieToLiveUntilDropped() {
    for (int cycle = 0; cycle < 3; cycle++) collect_and_overwrite();
    EXPECT_GE(test_stats().live_bytes, kBallast);
    EXPECT_FALSE(WatchedIsAlive());
    Briefly([] {
      node *zombie = GetParam().find_zombie();
      ASSERT_TRUE(is_intact_chain(zombie, kVictimLength));
      EXPECT_EQ(GYRE_LOAD(zombie->other), zombie);
      GYRE_STORE(other_root, zombie);  // It is an ordinary object now.
      GYRE_STORE(other_root, nullptr);
      GYRE_STORE(root, nullptr);
      GYRE_STORE(*root_range, nullptr);
    });
  }

  // A finalizer thread may hold its last object for a moment after the finalizer has returned.
  static void ExpectVictimFreed() {
    test_collect();
    for (int i = 0; i < 1000 && !settings().manual_finalizers; i++) {
      if (test_stats().live_bytes < kBallast) break;
      usleep(10000);
      test_collect();
    }
    EXPECT_LT(test_stats().live_bytes, kBallast);
  }
};

TEST_P(Resurrection, HasTheDocumentedResult) {
  bool resurrects = GetParam().find_zombie;
  uint64_t zombies = test_stats().zombies;
  Briefly(MakeVictim);
  CollectAndAwaitRuns(1);
  if (resurrects) {
    EXPECT_TRUE(LastWarningHas("zombie"));
    ExpectWarnings(GYRE_WARNING_RESURRECTION, 1);
    ExpectZombieToLiveUntilDropped();
  }
  ExpectVictimFreed();
  AwaitRuns(1);
  EXPECT_EQ(test_stats().zombies - zombies, resurrects ? 1u : 0u);
}

node_field &InLiveObject() { return GYRE_LOAD(root)->next; }
node_field &InGlobal() { return other_root; }
node_field &InRootRange() { return *root_range; }
node_field &InDeadObject(node *dead) { return GYRE_LOAD(dead->next)->other; }

node *Wrap(node *dead) {
  node *wrapper = new_node(0);
  GYRE_STORE(wrapper->next, dead);
  return wrapper;
}

// The ways of storing the dead object at one live place, each of which is a resurrection.
template <node_field &Place()>
std::vector<Deed> StoresAt() {
  auto load = [] { return GYRE_LOAD(Place()); };
  auto unwrap = [] { return GYRE_LOAD(GYRE_LOAD(Place())->next); };
  return {
      {"Store", [](node *dead) { GYRE_STORE(Place(), dead); }, load},
      {"Swap", [](node *dead) { GYRE_COMPARE_AND_SWAP(Place(), nullptr, dead); }, load},
      {"BulkCopy", [](node *dead) { GYRE_COPY_FIELDS(&Place(), &dead->other, 1); }, load},
      {"Fill", [](node *dead) { GYRE_FILL_FIELDS(&Place(), gyre_ref_to(dead, 0), 1); }, load},
      {"NewObject", [](node *dead) { GYRE_STORE(Place(), Wrap(dead)); }, unwrap},
      {"NewObjectStoredFirst",
       [](node *dead) {
         GYRE_STORE(Place(), new_node(0));
         GYRE_STORE(GYRE_LOAD(Place())->next, dead);
       },
       unwrap},
      {"NewObjectThatSurvivedACycle",
       [](node *dead) {
         node *wrapper = Wrap(dead);
         gyre_collect();
         GYRE_STORE(Place(), wrapper);
       },
       unwrap},
  };
}

node *ReleaseRetained() {
  auto *object = static_cast<node *>(test_reveal(left_retained));
  gyre_release(object);
  return object;
}

const Deed kRetains[] = {
    {"Itself", [](node *dead) { left_retained = test_disguise(gyre_retain(dead)); },
     ReleaseRetained},
    {"ANewObject", [](node *dead) { left_retained = test_disguise(gyre_retain(Wrap(dead))); },
     [] { return GYRE_LOAD(ReleaseRetained()->next); }},
};

const Deed kHarmless[] = {
    {"Nothing", Ignore, nullptr},
    {"RetainAndRelease", [](node *dead) { gyre_release(gyre_retain(dead)); }, nullptr},
    {"StoreInADeadObject", [](node *dead) { GYRE_STORE(InDeadObject(dead), dead); }, nullptr},
    {"BulkCopyToADeadObject",
     [](node *dead) { GYRE_COPY_FIELDS(&InDeadObject(dead), &dead->other, 1); }, nullptr},
    {"NewObjectInADeadObject", [](node *dead) { GYRE_STORE(InDeadObject(dead), Wrap(dead)); },
     nullptr},
    {"StoreALiveObject", [](node *) { GYRE_STORE(InGlobal(), GYRE_LOAD(root)); }, nullptr},
};

using testing::ValuesIn;
INSTANTIATE_TEST_SUITE_P(Harmless, Resurrection, ValuesIn(kHarmless), ByName);
INSTANTIATE_TEST_SUITE_P(LeftRetained, Resurrection, ValuesIn(kRetains), ByName);
INSTANTIATE_TEST_SUITE_P(LiveObject, Resurrection, ValuesIn(StoresAt<InLiveObject>()), ByName);
INSTANTIATE_TEST_SUITE_P(Global, Resurrection, ValuesIn(StoresAt<InGlobal>()), ByName);
INSTANTIATE_TEST_SUITE_P(RootRange, Resurrection, ValuesIn(StoresAt<InRootRange>()), ByName);

TEST_F(Finalizer, EachResurrectedObjectIsOneZombie) {
  constexpr long kCount = 100;
  uint64_t zombies = test_stats().zombies;
  Briefly([] {
    for (long i = 0; i < kCount; i++) {
      Finalize(new_chain(3), [](node *dead) {
        GYRE_STORE(dead->other, GYRE_EXCHANGE(root, dead));
        GYRE_STORE(other_root, dead);
      });
    }
  });
  CollectAndAwaitRuns(kCount);
  ExpectWarnings(GYRE_WARNING_RESURRECTION, kCount);
  CollectAndAwaitRuns(kCount);
  EXPECT_EQ(test_stats().zombies - zombies, uint64_t{kCount});
  Briefly([] {
    long count = 0;
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->other)) count += is_intact_chain(at, 3);
    EXPECT_EQ(count, long{kCount});
  });
}

}  // namespace
