// A persistent hash trie: each update copies a path, and a few old versions stay alive. Versions
// share their nodes, so nobody would free these by hand.

#include "bench/harness/manager.h"

enum { LEVEL_BITS = 4, VERSIONS = 16, UPDATES_PER_VERSION = 1024, UPDATES_PER_KEY = 8 };

// A leaf has no children, and is followed by its value.
typedef struct node {
  uint32_t present;  // One bit for each child.
  uint32_t key;
  FIELD(struct node) children[];
} node;
LAYOUT(node);

typedef FIELD(node) version;

static uint32_t bit_for(uint32_t key, int shift) {
  return 1U << (key >> shift & ((1 << LEVEL_BITS) - 1));
}

// Without the processor's instruction, which a default build may not assume, this beats a call.
static int count_children(uint32_t bits) {
  bits -= bits >> 1 & 0x5555;
  bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
  bits = (bits + (bits >> 4)) & 0x0f0f;
  return (bits + (bits >> 8)) & 0x1f;
}

static node *new_branch(uint32_t present) {
  node *branch = NEW_WITH_FIELDS(node, children, count_children(present));
  branch->present = present;
  return branch;
}

static node *with(node *map, node *entry, int shift) {
  if (!map || (!map->present && map->key == entry->key)) return entry;
  if (!map->present) {
    node *branch = new_branch(bit_for(map->key, shift));
    STORE_FIELD(branch->children[0], map);
    map = branch;
  }
  uint32_t bit = bit_for(entry->key, shift);
  int at = count_children(map->present & (bit - 1)), replaced = (map->present & bit) != 0;
  node *child = with(replaced ? LOAD_FIELD(map->children[at]) : nullptr, entry, shift + LEVEL_BITS);
  node *copy = new_branch(map->present | bit);
  int count = count_children(map->present);
  if (replaced) {
    COPY_FIELDS(copy->children, map->children, count);
  } else {
    COPY_FIELDS(copy->children, map->children, at);
    COPY_FIELDS(copy->children + at + 1, map->children + at, count - at);
  }
  STORE_FIELD(copy->children[at], child);
  return copy;
}

static uint64_t look_up(const node *map, uint32_t key) {
  for (int shift = 0; map && map->present; shift += LEVEL_BITS) {
    uint32_t bit = bit_for(key, shift);
    if (!(map->present & bit)) return 0;
    map = LOAD_FIELD(map->children[count_children(map->present & (bit - 1))]);
  }
  return map && map->key == key ? *(const uint64_t *)(map + 1) : 0;
}

static uint32_t random_key(uint64_t *random, long keys) {
  return random_below(random, keys) * 2654435761U;
}

static uint64_t update_own_map(share part) {
  long keys = part.size / part.threads;
  uint64_t random = part.index, sum = 0;
  version *history = NEW_FIELDS(version, VERSIONS);
  node *map = nullptr;
  for (long i = 0; i < keys * UPDATES_PER_KEY; i++) {
    node *entry = NEW_BYTES(sizeof(node) + sizeof(uint64_t));
    entry->present = 0;
    entry->key = random_key(&random, keys);
    *(uint64_t *)(entry + 1) = i;
    map = with(map, entry, 0);
    if (i % UPDATES_PER_VERSION == 0) STORE_FIELD(history[i / UPDATES_PER_VERSION % VERSIONS], map);
    sum = mix(sum, look_up(LOAD_FIELD(history[i % VERSIONS]), random_key(&random, keys)));
  }
  return sum;
}

static uint64_t persistent_map(long keys, int threads) {
  return run_on_threads(update_own_map, keys, threads);
}

WORKLOAD(persistent_map, .name = "persistent-map", .part = "throughput", .threads = "1,2,8",
         .unit = "keys", .sizes = {4000, 30000, 200000})
