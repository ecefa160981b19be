// Weak fields and ephemerons.

#include <utility>

#include "tests/life/fixture.h"

namespace {

constexpr long kCount = 2000;

weak_field static_fields[kCount];
weak_field *root_range;

void *Payload() { return GYRE_LOAD(GYRE_LOAD(other_root)->payload); }

void SetPayload(void *payload) {
  GYRE_STORE(other_root, new_node(0));
  GYRE_STORE(GYRE_LOAD(other_root)->payload, payload);
}

// Where kCount weak fields are.
struct Place {
  const char *name;
  void (*make)();
  weak_field &(*at)(long index);
};

const Place kPlaces[] = {
    {"StaticData", [] {}, [](long index) -> weak_field & { return static_fields[index]; }},
    {"RootRange",
     [] {
       root_range = new weak_field[kCount]();
       GYRE_ADD_ROOTS(root_range, kCount);
     },
     [](long index) -> weak_field & { return root_range[index]; }},
    {"Array", [] { SetPayload(GYRE_NEW_FIELDS(weak_field, kCount)); },
     [](long index) -> weak_field & { return static_cast<weak_field *>(Payload())[index]; }},
    {"LargeArrayOfStructs", [] { SetPayload(GYRE_NEW_ARRAY(node, kCount)); },
     [](long index) -> weak_field & { return static_cast<node *>(Payload())[index].weak; }},
    {"ObjectsThatMove",
     [] {
       node_field *holders = GYRE_NEW_FIELDS(node_field, kCount);
       SetPayload(holders);
       for (long i = 0; i < kCount; i++) {
         GYRE_STORE(holders[i], new_node(0));
         test_litter(128);
       }
     },
     [](long index) -> weak_field & {
       return GYRE_LOAD(static_cast<node_field *>(Payload())[index])->weak;
     }},
};

class WeakFields : public LifeTestOf<Place> {
  void TearDown() override {
    if (root_range) gyre_remove_roots(root_range);
    delete[] std::exchange(root_range, nullptr);
    LifeTest::TearDown();
  }
};

TEST_P(WeakFields, FollowLiveObjectsAsTheyMoveAndLetGoOfDeadOnes) {
  Briefly([] {
    GetParam().make();
    GYRE_STORE(root, new_sparse_chain(kCount));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      GYRE_STORE(GetParam().at(at->id - 1), at->id % 2 ? at : new_node(0));
    }
  });
  CollectAndMoveRootChain();
  collect_and_overwrite();  // This frees the old addresses.
  Briefly([] {
    for (node *at = GYRE_EXCHANGE(root, nullptr); at; at = GYRE_LOAD(at->next)) {
      ASSERT_EQ(GYRE_LOAD(GetParam().at(at->id - 1)), at->id % 2 ? at : nullptr) << at->id;
    }
  });
  test_collect();
  Briefly([] {
    for (long i = 0; i < kCount; i++) ASSERT_EQ(GYRE_LOAD(GetParam().at(i)), nullptr) << i;
  });
}

INSTANTIATE_TEST_SUITE_P(In, WeakFields, testing::ValuesIn(kPlaces), ByName);

class Weak : public LifeTest {};

TEST_F(Weak, AFieldOfALocalObjectIsClearedToo) {
  Briefly([] {
    Briefly([] {
      GYRE_STORE(root, new_node(1));
      GYRE_STORE(watcher, GYRE_LOAD(root));
    });
    node *local = new_node(0);
    GYRE_COPY_FIELDS(&local->weak, &watcher, 1);  // So that the target is never in this frame.
    GYRE_STORE(root, nullptr);
    test_collect();
    EXPECT_EQ(GYRE_LOAD(local->weak), nullptr);
  });
}

TEST_F(Weak, ABulkCopyStaysWeak) {
  Briefly([] {
    GYRE_STORE(root, new_node(1));
    weak_field *fields = GYRE_NEW_FIELDS(weak_field, 2);
    GYRE_STORE(fields[0], GYRE_LOAD(root));
    GYRE_STORE(fields[1], new_node(2));
    SetPayload(GYRE_RESIZE_FIELDS(weak_field, fields, 2, 3));
  });
  collect_and_overwrite();
  Briefly([] {
    auto *fields = static_cast<weak_field *>(Payload());
    EXPECT_EQ(GYRE_LOAD(fields[0]), GYRE_LOAD(root));
    EXPECT_EQ(GYRE_LOAD(fields[1]), nullptr);
  });
}

TEST_F(Weak, AReadDuringMarkingRescuesTheObject) {
  SKIP_UNLESS(IsConcurrent() && !settings().verify);
  gyre_collect();  // So that no cycle comes by itself.
  Briefly([] {
    SetPayload(new_gate());
    GYRE_STORE(watcher, new_chain(3));
  });
  Briefly([] {
    node *rescued = nullptr;
    StepThroughCycle([&] {
      if (is_marking()) rescued = GYRE_LOAD(watcher);
    });
    EXPECT_TRUE(is_intact_chain(rescued, 3));
    EXPECT_EQ(GYRE_LOAD(watcher), rescued);
  });
}

// Two weak references to one object, which is read at a random age while cycles run.
struct twins {
  weak_field first, second;
  node_field rescued;
  bool was_filled;
};
GYRE_LAYOUT(twins, first, second, rescued);

TEST_F(Weak, AReadAsMarkingEndsRescuesTheObjectOrSeesItCleared) {
  Briefly([] {
    constexpr long kSlots = 4096;
    twins *slots = GYRE_NEW_ARRAY(twins, kSlots);
    SetPayload(slots);
    uint64_t seed = 1, last_cycle = test_stats().cycles + (is_emulated() ? 20 : 100);
    long rescued = 0, cleared = 0;
    test_start_collecting();
    while (!HasFailure() && (test_stats().cycles < last_cycle || !rescued || !cleared)) {
      uint64_t bits = test_random(&seed);
      twins &slot = slots[bits % kSlots >> (bits >> 32) % 12];
      node *held = GYRE_LOAD(slot.rescued), *read = GYRE_LOAD(slot.first);
      EXPECT_EQ(GYRE_LOAD(slot.second), read);
      EXPECT_TRUE(!read || is_intact_chain(read, 2));
      EXPECT_TRUE(!held || held == read);
      rescued += !!held;
      cleared += !read && slot.was_filled;
      GYRE_STORE(slot.rescued, held ? nullptr : read);
      if (read && !held) continue;
      node *fresh = new_chain(2);
      GYRE_STORE(slot.first, fresh);
      GYRE_STORE(slot.second, fresh);
      slot.was_filled = true;
    }
    test_stop_collecting();
  });
}

typedef GYRE_FIELD(gyre_ephemeron) ephemeron_field;

class Ephemeron : public LifeTest {
 protected:
  static gyre_ephemeron *Single() { return static_cast<gyre_ephemeron *>(Payload()); }
  static node *ValueOf(gyre_ephemeron *self) {
    return static_cast<node *>(gyre_ephemeron_value(self));
  }
};

TEST_F(Ephemeron, ATableWhoseValuesPointAtTheirKeysKeepsOnlyLiveKeysAcrossMoves) {
  Briefly([] {
    ephemeron_field *table = GYRE_NEW_FIELDS(ephemeron_field, kCount + 1);
    SetPayload(table);
    GYRE_STORE(root, new_sparse_chain(kCount));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      node *key = at->id % 2 ? at : new_node(0), *value = new_node(-at->id);
      GYRE_STORE(value->other, key);
      GYRE_STORE(table[at->id], gyre_new_ephemeron(key, value));
      GYRE_STORE(at->weak, value);
    }
  });
  CollectAndMoveRootChain();
  collect_and_overwrite();
  Briefly([] {
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      gyre_ephemeron *entry = GYRE_LOAD(static_cast<ephemeron_field *>(Payload())[at->id]);
      node *value = ValueOf(entry);
      ASSERT_EQ(gyre_ephemeron_key(entry), at->id % 2 ? at : nullptr);
      ASSERT_EQ(GYRE_LOAD(at->weak), value);
      ASSERT_TRUE(at->id % 2 ? is_intact(value, -at->id) && GYRE_LOAD(value->other) == at : !value);
    }
  });
}

TEST_F(Ephemeron, ADeadOneKeepsNothingForItsLiveKey) {
  Briefly([] {
    GYRE_STORE(root, new_node(1));
    node *value = new_node(2);
    GYRE_STORE(watcher, value);
    gyre_new_ephemeron(GYRE_LOAD(root), value);
  });
  test_collect();
  EXPECT_FALSE(WatchedIsAlive());
}

TEST_F(Ephemeron, ItsValueCanBeReplacedUntilItsKeyDies) {
  Briefly([] {
    GYRE_STORE(root, new_node(1));
    node *first = new_node(2);
    GYRE_STORE(watcher, first);
    SetPayload(gyre_new_ephemeron(GYRE_LOAD(root), first));
  });
  test_collect();
  Briefly([] { gyre_set_ephemeron_value(Single(), new_chain(3)); });
  collect_and_overwrite();
  EXPECT_FALSE(WatchedIsAlive());
  Briefly([] { EXPECT_TRUE(is_intact_chain(ValueOf(Single()), 3)); });
  GYRE_STORE(root, nullptr);
  test_collect();
  Briefly([] {
    gyre_set_ephemeron_value(Single(), new_node(4));
    EXPECT_EQ(ValueOf(Single()), nullptr);
  });
}

TEST_F(Ephemeron, AValueReadDuringMarkingOutlivesItsEphemeron) {
  SKIP_UNLESS(IsConcurrent() && !settings().verify);
  gyre_collect();
  Briefly([] {
    SetPayload(gyre_new_ephemeron(new_node(1), new_chain(3)));
    GYRE_STORE(root, new_node(0));
    GYRE_STORE(GYRE_LOAD(root)->payload, new_gate());
  });
  Briefly([] {
    node *value = nullptr;
    StepThroughCycle([&] {
      if (!GYRE_LOAD(other_root)) return;
      value = ValueOf(Single());
      GYRE_STORE(other_root, nullptr);
    });
    EXPECT_TRUE(is_intact_chain(value, 3));
  });
}

}  // namespace
