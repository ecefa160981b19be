// Rounds of a nursery that are promoted whole, because nearly all of the last ones survived.

#include <algorithm>
#include <array>

#include "tests/life/fixture.h"

namespace {

constexpr size_t kLargestRound = 1 << 20;

class Wholesale : public LifeTest {
 protected:
  void SetUp() override {
    LifeTest::SetUp();
    SKIP_UNLESS(IsConcurrent() && !settings().verify);
  }
};

node *Extend(node *chain) {
  node *added = new_node(chain ? chain->id + 1 : 1);
  GYRE_STORE(added->next, chain);
  return added;
}

// Grows a chain until publishing one node takes another, unrelated one out of the nursery with it.
node *GrowUntilPublishingIsWholesale() {
  for (node *chain = nullptr;;) {
    for (int i = 0; i < 1000; i++) chain = Extend(chain);
    uint64_t cycles = test_stats().cycles, collections = test_stats().local_collections;
    node *published = new_young_chain(2), *bystander = new_node(0);
    if (!is_young(bystander) || !is_young(published)) continue;
    GYRE_STORE(other_root, published);
    gyre_stats after = test_stats();
    if (!is_young(bystander) && after.cycles == cycles && after.local_collections == collections) {
      return chain;
    }
  }
}

TEST_F(Wholesale, LeavesNothingLocalBehindWhatItPublishes) {
  Briefly([] {
    node *chain = GrowUntilPublishingIsWholesale();
    EXPECT_EQ(count_young(chain), 0);
    // Both lanes, and blocks that fill up between one publish and the next.
    for (long gap : {1, 3, 2000, 1, 700}) {
      for (long i = 0; i < gap; i++) {
        chain = Extend(chain);
        if (i % 50 == 0) GYRE_STORE(chain->payload, gyre_alloc_bytes(1000));
      }
      GYRE_STORE(root, chain);
      for (node *at = chain; at; at = GYRE_LOAD(at->next)) {
        void *payload = GYRE_LOAD(at->payload);
        ASSERT_FALSE(is_young(at) || (payload && is_young(payload))) << "node " << at->id;
      }
    }
  });
  collect_and_overwrite();
  Briefly([] { EXPECT_TRUE(is_intact_chain(GYRE_LOAD(root), GYRE_LOAD(root)->id)); });
}

TEST_F(Wholesale, KeepsAGrowingChainThroughCycles) {
  Briefly([] {
    node *chain = GrowUntilPublishingIsWholesale();
    uint64_t cycles = test_stats().cycles;
    test_start_collecting();
    while (test_stats().cycles < cycles + 5) {
      for (int i = 0; i < 1000; i++) chain = Extend(chain);
      if (chain->id % 3 == 0) GYRE_STORE(root, chain);
      if (chain->id < 200000) continue;
      ASSERT_TRUE(is_intact_chain(chain, chain->id));
      chain = nullptr;
    }
    test_stop_collecting();
    EXPECT_TRUE(!chain || is_intact_chain(chain, chain->id));
  });
}

TEST_F(Wholesale, EndsSoonAfterObjectsStopSurviving) {
  SKIP_UNLESS(!settings().stress);
  Briefly([] {
    node *chain = GrowUntilPublishingIsWholesale();
    for (size_t i = 0; i < 20 * kLargestRound / sizeof(node); i++) chain = Extend(chain);
    // This round, which may earn the longest guess, and the rounds of that guess.
    uint64_t last = test_stats().local_collections + 1 + 7;
    while (test_stats().local_collections < last) test_churn(16 << 10);
    uint64_t promoted = test_stats().promoted_bytes;
    test_churn(16 * kLargestRound);
    EXPECT_LT(test_stats().promoted_bytes - promoted, kLargestRound / 4);
    gyre_keep_alive(chain);
  });
}

TEST_F(Wholesale, EndsAlsoIfEveryRoundIsCutShort) {
  Briefly([] {
    constexpr size_t kRounds = 200, kGarbagePerRound = 8 << 10;
    GrowUntilPublishingIsWholesale();
    gyre_collect_local();
    uint64_t promoted = test_stats().promoted_bytes;
    for (size_t round = 0; round < kRounds; round++) {
      test_churn(kGarbagePerRound);
      GYRE_STORE(root, new_chain(2));
      gyre_collect_local();
    }
    EXPECT_LT(test_stats().promoted_bytes - promoted, kRounds * kGarbagePerRound / 4);
  });
}

bool IsYoung(uintptr_t disguised) { return is_young(test_reveal(disguised)); }
bool IsKept(uintptr_t disguised) {
  return is_intact(static_cast<node *>(test_reveal(disguised)), 0);
}

TEST_F(Wholesale, DoesNotReplaceACollectionThatTheProgramAsksFor) {
  Briefly([] {
    std::array<uintptr_t, 100> garbage;
    do {
      GrowUntilPublishingIsWholesale();
      for (uintptr_t &dead : garbage) dead = test_disguise(new_node(0));
      // This is born global, and uses up the round.
      gyre_keep_alive(GYRE_NEW_FIELDS(node_field, kLargestRound / sizeof(node_field)));
    } while (!std::all_of(garbage.begin(), garbage.end(), IsYoung));
    gyre_collect_local();
    EXPECT_LT(std::count_if(garbage.begin(), garbage.end(), IsKept), 10);
  });
}

}  // namespace
