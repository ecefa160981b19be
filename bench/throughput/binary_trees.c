// Many short-lived trees of 16-byte nodes, beside one that lives throughout.

#include "bench/harness/manager.h"

typedef struct node {
  FIELD(struct node) left, right;
} node;
LAYOUT(node, left, right);

enum { MIN_DEPTH = 4, DEPTH_STEP = 2 };

static node *build(long depth) {
  node *tree = NEW(node);
  if (depth > 0) {
    STORE_FIELD(tree->left, build(depth - 1));
    STORE_FIELD(tree->right, build(depth - 1));
  }
  return tree;
}

static uint64_t count(const node *tree) {
  const node *left = LOAD_FIELD(tree->left);
  return left ? 1 + count(left) + count(LOAD_FIELD(tree->right)) : 1;
}

static void free_tree(node *tree) {
  if (LOAD_FIELD(tree->left)) {
    free_tree(LOAD_FIELD(tree->left));
    free_tree(LOAD_FIELD(tree->right));
  }
  FREE(tree);
}

__attribute__((noinline)) static uint64_t build_and_count(long depth) {
  node *tree = build(depth);
  uint64_t nodes = count(tree);
  if (FREES_BY_HAND) free_tree(tree);
  return nodes;
}

static uint64_t short_lived_trees(share part) {
  uint64_t nodes = 0;
  for (long depth = MIN_DEPTH; depth <= part.size; depth += DEPTH_STEP) {
    long trees = 1L << (part.size - depth + MIN_DEPTH);
    for (long i = part.index; i < trees; i += part.threads) nodes += build_and_count(depth);
  }
  return nodes;
}

static uint64_t binary_trees(long depth, int threads) {
  uint64_t nodes = build_and_count(depth + 1);
  node *long_lived = build(depth);
  nodes += run_on_threads(short_lived_trees, depth, threads);
  return nodes + count(long_lived);
}

WORKLOAD(binary_trees, .name = "binary-trees", .part = "throughput", .threads = "1,2,8",
         .unit = "depth", .sizes = {12, 16, 19})
