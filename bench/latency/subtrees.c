// A forest of 32-byte nodes, one tree for each MiB. Each step replaces a random subtree, until
// the steps have allocated enough for any collector to go through whole cycles.

#include "bench/harness/manager.h"
#include "bench/latency/gaps.h"

typedef struct node {
  FIELD(struct node) children[2];
  uint64_t value, spare;
} node;
LAYOUT(node, children);

typedef FIELD(node) root;

enum { TREE_LEVELS = 15, SUBTREE_LEVELS = 6, TIMES_REPLACED = 2 };

static node *build(int levels, uint64_t value) {
  node *tree = NEW(node);
  tree->value = value;
  if (levels > 1) {
    STORE_FIELD(tree->children[0], build(levels - 1, value));
    STORE_FIELD(tree->children[1], build(levels - 1, value + 1));
  }
  return tree;
}

static void free_tree(node *tree) {
  if (!tree) return;
  for (int side = 0; side < 2; side++) free_tree(LOAD_FIELD(tree->children[side]));
  FREE(tree);
}

static uint64_t replace_subtree(node *parent, uint32_t path) {
  for (int level = 1; level < TREE_LEVELS - SUBTREE_LEVELS; level++, path /= 2) {
    parent = LOAD_FIELD(parent->children[path % 2]);
  }
  node *old = LOAD_FIELD(parent->children[path % 2]);
  uint64_t value = old->value;
  if (FREES_BY_HAND) free_tree(old);
  STORE_FIELD(parent->children[path % 2], build(SUBTREE_LEVELS, path));
  return value;
}

static uint64_t subtrees(long trees, int threads) {
  (void)threads;
  root *forest = NEW_FIELDS(root, trees);
  for (long i = 0; i < trees; i++) STORE_FIELD(forest[i], build(TREE_LEVELS, i));
  uint64_t random = 1, sum = 0;
  start_gaps();
  for (long left = TIMES_REPLACED * trees << (TREE_LEVELS - SUBTREE_LEVELS); left--;) {
    node *tree = LOAD_FIELD(forest[random_below(&random, trees)]);
    sum = mix(sum, replace_subtree(tree, next_random(&random)));
    end_step();
  }
  report_gaps();
  return sum;
}

WORKLOAD(subtrees, .name = "subtrees", .part = "latency", .unit = "MiB live",
         .sizes = {6, 400, 1024, 4096})
