// How objects leave their thread, and how a thread collects those that have not.

#include <signal.h>

#include <thread>

#include "tests/life/fixture.h"

namespace {

constexpr long kLength = 20;

node *Holder() { return GYRE_LOAD(root); }
node *LoadFromHolder() { return GYRE_LOAD(Holder()->next); }

struct Route {
  const char *name;
  void (*send)(node *chain);
  node *(*receive)();  // NULL if the route keeps nothing alive.
};

const Route kRoutes[] = {
    {"StaticField", [](node *chain) { GYRE_STORE(other_root, chain); },
     [] { return GYRE_LOAD(other_root); }},
    {"GlobalObject", [](node *chain) { GYRE_STORE(Holder()->next, chain); }, LoadFromHolder},
    {"Exchange", [](node *chain) { GYRE_EXCHANGE(Holder()->next, chain); }, LoadFromHolder},
    {"CompareAndSwap", [](node *chain) { GYRE_COMPARE_AND_SWAP(Holder()->next, nullptr, chain); },
     LoadFromHolder},
    {"Fill", [](node *chain) { GYRE_FILL_FIELDS(&Holder()->next, gyre_ref_to(chain, 0), 1); },
     LoadFromHolder},
    {"BulkCopy",
     [](node *chain) {
       node *source = new_node(0);
       GYRE_STORE(source->next, chain);
       GYRE_COPY_FIELDS(&Holder()->next, &source->next, 1);
     },
     LoadFromHolder},
    {"ObjectBarrier",
     [](node *chain) {
       node *holder = Holder();
       gyre_before_object_write(holder);
       *reinterpret_cast<gyre_word *>(&holder->next) = reinterpret_cast<uintptr_t>(chain);
       gyre_after_object_write(holder);
     },
     LoadFromHolder},
    {"ConservativeObject",
     [](node *chain) {
       void *words = gyre_alloc_conservative(64);
       GYRE_STORE(Holder()->payload, words);
       GYRE_STORE(*static_cast<node_field *>(words), chain);
     },
     [] { return GYRE_LOAD(*static_cast<node_field *>(GYRE_LOAD(Holder()->payload))); }},
    {"EphemeronValue",
     [](node *chain) { GYRE_STORE(Holder()->payload, gyre_new_ephemeron(Holder(), chain)); },
     [] {
       auto *ephemeron = static_cast<gyre_ephemeron *>(GYRE_LOAD(Holder()->payload));
       return static_cast<node *>(gyre_ephemeron_value(ephemeron));
     }},
    {"RootRange",
     [](node *chain) {
       auto *range = new node_field[1]();
       GYRE_ADD_ROOTS(range, 1);
       GYRE_STORE(range[0], chain);
       Holder()->id = reinterpret_cast<long>(range);
     },
     [] {
       auto *range = reinterpret_cast<node_field *>(Holder()->id);
       node *chain = GYRE_LOAD(range[0]);
       gyre_remove_roots(range);
       delete[] range;
       return chain;
     }},
    {"Retain", [](node *chain) { Holder()->id = test_disguise(gyre_retain(chain)); },
     [] {
       auto *chain = static_cast<node *>(test_reveal(Holder()->id));
       gyre_release(chain);
       return chain;
     }},
    {"WeakField", [](node *chain) { GYRE_STORE(new_node(0)->weak, chain); }, nullptr},
    {"EphemeronKey", [](node *chain) { gyre_new_ephemeron(chain, nullptr); }, nullptr},
    {"IdentityHash", [](node *chain) { gyre_identity_hash(chain); }, nullptr},
    {"Finalizer", [](node *chain) { gyre_add_finalizer(chain, [](void *, void *) {}, nullptr); },
     nullptr},
};

using Publishing = LifeTestOf<Route>;

void SendYoungChain(const Route &route) {
  node *chain = new_young_chain(kLength);
  route.send(chain);
  if (IsConcurrent()) {
    EXPECT_EQ(count_young(chain), 0);
  }
}

TEST_P(Publishing, TakesAllThatTheObjectReachesOutOfTheNursery) {
  SKIP_UNLESS(GetParam().receive || IsConcurrent());
  Briefly([] {
    GYRE_STORE(root, new_node(0));
    gyre_collect_local();
    SendYoungChain(GetParam());
    test_scrub_stack();
    gyre_collect_local();
    test_churn(32 << 10);
  });
  if (!GetParam().receive) return;
  collect_and_overwrite();
  Briefly([] { EXPECT_TRUE(is_intact_chain(GetParam().receive(), kLength)); });
}

INSTANTIATE_TEST_SUITE_P(By, Publishing, testing::ValuesIn(kRoutes), ByName);

class LocalCollection : public LifeTest {};

TEST_F(LocalCollection, AStoreInALocalObjectPublishesNothing) {
  SKIP_UNLESS(IsConcurrent() && !settings().stress);
  gyre_collect();  // So that no cycle comes by itself.
  Briefly([] {
    node *holder = new_node(0), *chain = new_chain(kLength);
    GYRE_STORE(holder->next, chain);
    GYRE_COPY_FIELDS(&holder->other, &holder->next, 1);
    EXPECT_EQ(count_young(holder), kLength + 1);
  });
}

TEST_F(LocalCollection, OnRequestKeepsWhatIsHeldAndFreesTheRest) {
  SKIP_UNLESS(Moves() && !settings().stress);
  gyre_collect();
  Briefly([] {
    gyre_stats before = test_stats();
    node *held = new_chain(kLength);
    test_churn(32 << 10);
    test_scrub_stack();
    gyre_collect_local();
    gyre_stats after = test_stats();
    EXPECT_EQ(after.local_collections, before.local_collections + 1);
    EXPECT_GE(after.promoted_bytes - before.promoted_bytes, kLength * sizeof(node));
    EXPECT_LT(after.promoted_bytes - before.promoted_bytes, 8u << 10);
    test_churn(128 << 10);
    EXPECT_TRUE(is_intact_chain(held, kLength));
  });
}

// One round of a thread's own work, which ends in a local collection.
void WorkLocally() {
  uint64_t collections = test_stats().local_collections;
  node *held = new_chain(kLength);
  GYRE_STORE(other_root, new_chain(kLength));
  test_churn(16 << 10);
  gyre_collect_local();
  test_churn(16 << 10);
  EXPECT_GT(test_stats().local_collections, collections);
  EXPECT_TRUE(is_intact_chain(held, kLength));
  EXPECT_TRUE(is_intact_chain(GYRE_LOAD(other_root), kLength));
}

TEST_F(LocalCollection, CompletesWhileAStuckThreadHoldsUpACycle) {
  SKIP_UNLESS(IsConcurrent() && !settings().stress);
  gyre_collect();
  std::atomic<bool> stuck{false}, cycle_waits{false}, may_go_on{false};
  std::thread obstacle([&] {
    gyre_thread_attach();
    GYRE_BEFORE_FIELD_WRITE(root);
    stuck = true;
    WaitUntil([] { return gyre_get_context()->attention; });
    cycle_waits = true;
    WaitUntil([&] { return may_go_on.load(); });
    GYRE_AFTER_FIELD_WRITE(root);
  });
  WaitUntil([&] { return stuck.load(); });
  uint64_t cycles = test_stats().cycles;
  std::thread collector(gyre_collect);
  WaitUntil([&] { return cycle_waits.load(); });
  for (int round = 0; round < 50; round++) WorkLocally();
  EXPECT_EQ(test_stats().cycles, cycles);
  may_go_on = true;
  obstacle.join();
  collector.join();
}

TEST_F(LocalCollection, CompletesInTheMiddleOfMarkingAndOfCompaction) {
  SKIP_UNLESS(IsConcurrent() && !settings().verify);
  constexpr long kShared = 2000;
  Briefly([] {
    GYRE_STORE(root, new_sparse_chain(kShared));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      if (at->id % 500 == 0) GYRE_STORE(at->payload, new_gate());
    }
  });
  Briefly([] {
    uint64_t moved = test_stats().objects_moved;
    int while_marking = 0, while_compacting = 0;
    StepThroughCycle([&] {
      (is_marking() ? while_marking : while_compacting)++;
      WorkLocally();
      EXPECT_TRUE(is_intact_chain(GYRE_LOAD(root), kShared));
    });
    EXPECT_GT(while_marking, 0);
    EXPECT_GT(while_compacting, 0);
    EXPECT_GT(test_stats().objects_moved, moved);
    EXPECT_TRUE(is_intact_chain(GYRE_LOAD(other_root), kLength));
  });
}

TEST_F(LocalCollection, KeepsWhatOnlyALocalObjectRefersToAsCyclesMoveIt) {
  SKIP_UNLESS(Moves());
  Briefly([] {
    gyre_stats before = test_stats();
    test_start_collecting();
    do {
      Briefly([] { GYRE_STORE(root, new_sparse_chain(500)); });
      for (int round = 0; round < 10; round++) {
        node *holder = new_node(0);
        GYRE_STORE(holder->next, GYRE_EXCHANGE(root, nullptr));
        WorkLocally();
        EXPECT_TRUE(is_intact_chain(GYRE_LOAD(holder->next), 500));
        GYRE_STORE(root, GYRE_LOAD(holder->next));
      }
    } while (test_stats().cycles < before.cycles + 10 ||
             test_stats().objects_moved == before.objects_moved);
    test_stop_collecting();
  });
}

using Create = int(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

struct Lifetime {
  const char *name;
  Create *create;
  bool calls_exit;
};

class ThreadLifetime : public LifeTestOf<Lifetime> {
 protected:
  // Starts a thread whose result is a chain, which it makes once it may.
  void Start() {
    may_run_ = false;
    id_ = 0;
    ASSERT_EQ(GetParam().create(&thread_, nullptr, MakeResult, this), 0);
  }

  void LetExit() {
    may_run_ = true;
    WaitUntil([&] { return id_ && tgkill(getpid(), id_, 0) != 0; });
  }

  pthread_t thread_;
  bool is_watched_ = true;

 private:
  static void *MakeResult(void *test) {
    auto *self = static_cast<ThreadLifetime *>(test);
    WaitUntil([&] { return self->may_run_.load(); });
    self->id_ = gettid();
    node *chain = new_young_chain(kLength);
    if (self->is_watched_) GYRE_STORE(watcher, chain);
    if (GetParam().calls_exit) pthread_exit(chain);
    return chain;
  }

  std::atomic<bool> may_run_{false};
  std::atomic<pid_t> id_{0};
};

TEST_P(ThreadLifetime, TheResultLivesUntilItIsJoined) {
  is_watched_ = false;  // Watching would publish it.
  Start();
  LetExit();
  collect_and_overwrite();
  collect_and_overwrite();
  Briefly([&] {
    void *result;
    ASSERT_EQ(pthread_join(thread_, &result), 0);
    collect_and_overwrite();
    ASSERT_TRUE(is_intact_chain(static_cast<node *>(result), kLength));
    GYRE_STORE(watcher, static_cast<node *>(result));
  });
  test_collect();
  EXPECT_FALSE(WatchedIsAlive());
}

TEST_P(ThreadLifetime, TheResultDiesWhenTheThreadIsDetachedOrJoinedForNothing) {
  for (auto *let_go : {+[](pthread_t thread) { return pthread_join(thread, nullptr); },
                       +[](pthread_t thread) { return pthread_detach(thread); }}) {
    Start();
    LetExit();
    test_collect();
    EXPECT_TRUE(WatchedIsAlive());
    Briefly([&] { EXPECT_EQ(let_go(thread_), 0); });
    test_collect();
    EXPECT_FALSE(WatchedIsAlive());
  }
}

TEST_P(ThreadLifetime, TheResultOfADetachedThreadIsNotKept) {
  Start();
  ASSERT_EQ(pthread_detach(thread_), 0);
  LetExit();
  test_collect();
  EXPECT_FALSE(WatchedIsAlive());
}

TEST_P(ThreadLifetime, TheArgumentIsPublishedAndOutlivesItsMaker) {
  SKIP_UNLESS(!GetParam().calls_exit);
  static std::atomic<bool> may_look;
  may_look = false;
  Briefly([&] {
    auto look = [](void *chain) -> void * {
      WaitUntil([] { return may_look.load(); });
      EXPECT_TRUE(is_intact_chain(static_cast<node *>(chain), kLength));
      GYRE_STORE(watcher, static_cast<node *>(chain));
      return nullptr;
    };
    node *chain = new_young_chain(kLength);
    ASSERT_EQ(GetParam().create(&thread_, nullptr, look, chain), 0);
    if (IsConcurrent()) {
      EXPECT_EQ(count_young(chain), 0);
    }
  });
  collect_and_overwrite();
  may_look = true;
  ASSERT_EQ(pthread_join(thread_, nullptr), 0);
  test_collect();
  EXPECT_FALSE(WatchedIsAlive());
}

const Lifetime kLifetimes[] = {
    {"GyreCreateAndReturn", gyre_thread_create, false},
    {"GyreCreateAndExit", gyre_thread_create, true},
    {"PthreadCreateAndReturn", pthread_create, false},
    {"PthreadCreateAndExit", pthread_create, true},
};

INSTANTIATE_TEST_SUITE_P(With, ThreadLifetime, testing::ValuesIn(kLifetimes), ByName);

}  // namespace
