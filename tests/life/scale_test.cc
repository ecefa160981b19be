// What must hold for much garbage, deep stacks, many threads, and millions of objects.

#include <malloc.h>

#include <cstring>
#include <thread>
#include <vector>

#include "tests/life/fixture.h"

namespace {

long Million() { return is_emulated() ? 100000 : 1000000; }

class Scale : public LifeTest {
  void SetUp() override {
    LifeTest::SetUp();
    test_collect();
  }
};

template <typename Work>
void ExpectToDieYoung(size_t bytes, Work allocate) {
  gyre_stats before = test_stats();
  Briefly(allocate);
  gyre_stats after = test_stats();
  uint64_t allocated = after.allocated_bytes - before.allocated_bytes;
  EXPECT_GE(allocated, bytes);
  EXPECT_LE(after.promoted_bytes - before.promoted_bytes, allocated / 100);
  EXPECT_LT(after.heap_bytes, before.heap_bytes + bytes / 2);
}

TEST_F(Scale, ShortLivedObjectsDieYoung) {
  SKIP_UNLESS(Moves());
  long chains = Million() / 4;
  ExpectToDieYoung(chains * 20 * sizeof(node), [&] {
    for (long i = 0; i < chains; i++) ASSERT_TRUE(new_chain(20));
  });
}

TEST_F(Scale, BigShortLivedBuffersDieYoung) {
  SKIP_UNLESS(Moves());
  for (size_t size : {4 << 10, 20 << 10, 100 << 10, 1 << 20}) {
    SCOPED_TRACE(size);
    size_t total = size_t{200} << 20;
    ExpectToDieYoung(total, [&] {
      for (size_t done = 0; done < total; done += size) {
        auto *buffer = static_cast<char *>(gyre_alloc_bytes(size));
        ASSERT_EQ(buffer[0] | buffer[size - 1], 0);
        buffer[0] = buffer[size - 1] = 1;
        *const_cast<char *volatile *>(&buffer) = nullptr;  // Or it would survive the next call.
      }
    });
  }
}

TEST_F(Scale, BuffersAreZeroInMemoryThatWasCompactedAndGivenBack) {
  Briefly([] { GYRE_STORE(root, new_sparse_chain(10000)); });
  CollectAndMoveRootChain();
  GYRE_STORE(root, nullptr);
  for (int round = 0; round < 3; round++) {
    test_collect();
    Briefly([] {
      constexpr size_t kSize = 128 << 10;
      static const char zeroes[kSize] = {};
      void *volatile buffers[32];
      for (void *volatile &buffer : buffers) {
        buffer = gyre_alloc_bytes(kSize);
        ASSERT_EQ(memcmp(buffer, zeroes, kSize), 0);
        memset(buffer, 0xff, kSize);
      }
    });
  }
}

struct Descent {
  long depth, frames_scanned = 0, intact = 0;
  uint64_t collections = test_stats().local_collections;
};

void Descend(Descent *self, long depth) {
  node *held = new_node(depth);
  gyre_alloc_bytes(1000);
  if (depth % 16 == 0) {
    uint64_t collections = test_stats().local_collections;
    self->frames_scanned += depth * (collections - self->collections);
    self->collections = collections;
  }
  if (depth < self->depth) Descend(self, depth + 1);
  self->intact += is_intact(held, depth);
}

pthread_t StartWithStack(size_t stack_bytes, void *(*start)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes * (test_is_under_asan() ? 4 : 1));
  pthread_t thread;
  if (gyre_thread_create(&thread, &attributes, start, argument)) abort();
  pthread_attr_destroy(&attributes);
  return thread;
}

TEST_F(Scale, DeepRecursionScansEachFrameAFewTimes) {
  SKIP_UNLESS(Moves());
  Descent descent{Million() / 5};
  auto descend = [](void *self) -> void * {
    Descend(static_cast<Descent *>(self), 1);
    return nullptr;
  };
  pthread_join(StartWithStack(descent.depth * 512, descend, &descent), nullptr);
  EXPECT_EQ(descent.intact, descent.depth);
  EXPECT_GT(descent.frames_scanned, 0);
  EXPECT_LT(descent.frames_scanned, 5 * descent.depth);
}

size_t MappingCount() {
  FILE *maps = fopen("/proc/self/maps", "r");
  size_t lines = 0;
  for (int byte; (byte = getc(maps)) != EOF;) lines += byte == '\n';
  fclose(maps);
  return lines;
}

TEST_F(Scale, ExitingThreadsLeakNothing) {
  auto run_threads = [](long count) {
    for (long i = 0; i < count; i++) {
      std::thread([] {
        GYRE_STORE(root, new_chain(100));
        GYRE_STORE(new_node(0)->payload, gyre_alloc_bytes(100 << 10));
        test_churn(4 << 10);
      }).join();
    }
    GYRE_STORE(root, nullptr);
    test_collect();
    test_collect();
  };
  run_threads(100);
  gyre_stats before = test_stats();
  size_t malloced = mallinfo2().uordblks, mappings = MappingCount();
  size_t resident = test_resident_bytes();
  run_threads(Million() / 500);
  EXPECT_LE(test_stats().live_bytes, before.live_bytes + 4096);
  EXPECT_LE(test_stats().heap_bytes, before.heap_bytes + (2 << 20));
  EXPECT_LE(mallinfo2().uordblks, malloced + 4096);
  EXPECT_LE(MappingCount(), mappings + 50);
  if (!is_emulated() && !test_is_under_asan()) {  // They have leaks of their own.
    EXPECT_LE(test_resident_bytes(), resident + (4 << 20));
  }
}

TEST_F(Scale, AThousandIdleThreadsCostLittleMemory) {
  static pthread_barrier_t barrier;
  static std::atomic<size_t> idle;
  auto work_then_idle = [](void *) -> void * {
    node *held = new_node(1);
    for (int i = 0; i < 256; i++) gyre_alloc_bytes(1000);
    idle++;
    pthread_barrier_wait(&barrier);
    EXPECT_TRUE(is_intact(held, 1));
    return nullptr;
  };
  std::vector<pthread_t> threads(Million() / 1000);
  pthread_barrier_init(&barrier, nullptr, threads.size() + 1);
  idle = 0;
  size_t heap = test_stats().heap_bytes, resident = test_resident_bytes();
  for (pthread_t &thread : threads) thread = StartWithStack(256 << 10, work_then_idle, nullptr);
  WaitUntil([&] { return idle == threads.size(); });
  test_collect();
  EXPECT_LE(test_stats().heap_bytes, heap + threads.size() * (96 << 10));
  if (!is_emulated() && !test_is_under_asan()) {  // They keep much for each thread.
    EXPECT_LE(test_resident_bytes(), resident + threads.size() * (128 << 10));
  }
  pthread_barrier_wait(&barrier);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}

typedef GYRE_FIELD(gyre_ephemeron) ephemeron_field;
GYRE_FIELD(ephemeron_field) links;
any_field first_key;

// The value of each ephemeron is the key of the next. Link i is made, and kept, at order[i].
void MakeEphemeronChain(const std::vector<long> &order) {
  long count = order.size();
  any_field *keys = GYRE_NEW_FIELDS(any_field, count + 1);
  for (long i = 0; i <= count; i++) GYRE_STORE(keys[i], gyre_alloc_bytes(8));
  ephemeron_field *made = GYRE_NEW_FIELDS(ephemeron_field, count);
  GYRE_STORE(links, made);
  for (long link : order) {
    GYRE_STORE(*made++, gyre_new_ephemeron(GYRE_LOAD(keys[link]), GYRE_LOAD(keys[link + 1])));
  }
  GYRE_STORE(first_key, GYRE_LOAD(keys[0]));
  GYRE_CLEAR_FIELDS(keys, count + 1);
}

long CountUnbrokenLinks(long count) {
  long unbroken = 0;
  Briefly([&] {
    ephemeron_field *all = GYRE_LOAD(links);
    for (long i = 0; i < count; i++) unbroken += !!gyre_ephemeron_value(GYRE_LOAD(all[i]));
  });
  return unbroken;
}

// A marker that went over the waiting ephemerons again for each link would take hours.
TEST_F(Scale, AChainOfAMillionEphemeronsIsMarkedInAnyOrder) {
  long count = Million() / (IsConcurrent() ? 1 : 10);  // The plans share one marker.
  std::vector<long> forward(count), backward(count), shuffled(count);
  uint64_t seed = 1;
  for (long i = 0; i < count; i++) {
    forward[i] = backward[count - 1 - i] = shuffled[i] = i;
    std::swap(shuffled[i], shuffled[test_random(&seed) % (i + 1)]);
  }
  for (const std::vector<long> *order : {&forward, &backward, &shuffled}) {
    if (!IsConcurrent() && order != &shuffled) continue;
    Briefly([&] { MakeEphemeronChain(*order); });
    test_collect();
    EXPECT_EQ(CountUnbrokenLinks(count), count);
    GYRE_STORE(first_key, nullptr);
    test_collect();
    EXPECT_EQ(CountUnbrokenLinks(count), 0);
    GYRE_STORE(links, nullptr);
  }
}

TEST_F(Scale, AMillionObjectsLoseTheirWeakFieldsAndAreFinalizedOnceEach) {
  static GYRE_FIELD(weak_field) watchers;
  static std::vector<char> runs;
  runs.assign(Million(), 0);
  Briefly([] {
    auto count_run = [](void *object, void *) {
      long id = static_cast<node *>(object)->id;
      if (!GYRE_LOAD(GYRE_LOAD(watchers)[id - 1])) runs[id - 1]++;
    };
    GYRE_STORE(watchers, GYRE_NEW_FIELDS(weak_field, Million()));
    GYRE_STORE(root, new_chain(Million()));
    for (node *at = GYRE_LOAD(root); at; at = GYRE_LOAD(at->next)) {
      GYRE_STORE(GYRE_LOAD(watchers)[at->id - 1], at);
      gyre_add_finalizer(at, count_run, nullptr);
    }
  });
  GYRE_STORE(root, nullptr);
  for (int cycle = 0; cycle < 2; cycle++) {
    test_collect();
    Briefly(gyre_run_finalizers);
    EXPECT_TRUE(runs == std::vector<char>(Million(), 1));
  }
  GYRE_STORE(watchers, nullptr);
}

}  // namespace
