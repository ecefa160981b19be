// What the ring is worth: the faults of one compaction under random reads, with the handler using
// the ring and ignoring it. An object of a chain is nowhere near the next; those of a tree are near
// each other.

#include <gyre/gyre.h>

#include "bench/harness/workload.h"
#include "bench/latency/gaps.h"
#include "bench/latency/sparse_heap.h"
#include "core/relocate/fault.h"

typedef struct node {
  GYRE_FIELD(struct node) left, right;
  uint64_t value, spare;
} node;
GYRE_LAYOUT(node, left, right);
typedef GYRE_FIELD(node) tree;

enum { LEVELS = 6, SURVIVE_ONE_IN = 10 };

static GYRE_FIELD(tree) forest;
static long tree_count;

static node *build(int levels) {
  node *made = GYRE_NEW(node);
  made->value = levels;
  if (levels > 1) {
    GYRE_STORE(made->left, build(levels - 1));
    GYRE_STORE(made->right, build(levels - 1));
  }
  return made;
}

static void make_sparse_forest(long mebibytes) {
  long all = mebibytes * MEBIBYTE / (long)(sizeof(node) << LEVELS);
  tree *trees = GYRE_NEW_FIELDS(tree, all);
  GYRE_STORE(forest, trees);
  for (long i = 0; i < all; i++) GYRE_STORE(trees[i], build(LEVELS));
  tree_count = all / SURVIVE_ONE_IN;
  for (long i = 0; i < tree_count; i++) GYRE_STORE(trees[i], GYRE_LOAD(trees[i * SURVIVE_ONE_IN]));
  GYRE_CLEAR_FIELDS(trees + tree_count, all - tree_count);
}

static uint64_t sum_of(const node *at) {
  return at ? at->value + sum_of(GYRE_LOAD(at->left)) + sum_of(GYRE_LOAD(at->right)) : 0;
}

static void read_random_tree(void) {
  static uint64_t random;
  CONSUME(sum_of(GYRE_LOAD(GYRE_LOAD(forest)[random_below(&random, tree_count)])));
}

static void count_faults(void (*read)(void), const char *faults, const char *time) {
  gyre_stats before, after;
  gyre_get_stats(&before);
  time_steps_beside(read, gyre_collect);
  gyre_get_stats(&after);
  report(faults, after.barrier_faults - before.barrier_faults);
  report(time, (after.fault_ns - before.fault_ns) / 1e6);
}

static uint64_t compact_both(long mebibytes, bool ignores_ring) {
  gyre_handler_ignores_ring = ignores_ring;
  make_sparse_heap(mebibytes, true);
  count_faults(read_random_chain, "chain_faults", "chain_handler_ms");
  make_sparse_forest(mebibytes);
  count_faults(read_random_tree, "tree_faults", "tree_handler_ms");
  return sparse_heap_checksum();
}

static uint64_t ring_used(long mebibytes, [[maybe_unused]] int threads) {
  return compact_both(mebibytes, false);
}

static uint64_t ring_ignored(long mebibytes, [[maybe_unused]] int threads) {
  return compact_both(mebibytes, true);
}

#define HEAPS .part = "micro", .unit = "MiB at first", .sizes = {8, 0, 256}
WORKLOAD(ring_used, .name = "ring-used", HEAPS)
WORKLOAD(ring_ignored, .name = "ring-ignored", HEAPS)
