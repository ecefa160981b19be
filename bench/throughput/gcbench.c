// GCBench, after Ellis, Kovac and Boehm: trees built from the top down and from the bottom up,
// beside a long-lived tree and an array of numbers.

#include "bench/harness/manager.h"

typedef struct node {
  FIELD(struct node) left, right;
  int i, j;
} node;
LAYOUT(node, left, right);

enum { MIN_DEPTH = 4 };

static long tree_size(long depth) { return depth < 0 ? 0 : (2L << depth) - 1; }

static void populate(node *tree, long depth) {
  if (depth <= 0) return;
  STORE_FIELD(tree->left, NEW(node));
  STORE_FIELD(tree->right, NEW(node));
  tree->i = depth;
  populate(LOAD_FIELD(tree->left), depth - 1);
  populate(LOAD_FIELD(tree->right), depth - 1);
}

static node *top_down(long depth) {
  node *tree = NEW(node);
  populate(tree, depth);
  return tree;
}

static node *bottom_up(long depth) {
  if (depth <= 0) return NEW(node);
  node *left = bottom_up(depth - 1), *right = bottom_up(depth - 1), *tree = NEW(node);
  STORE_FIELD(tree->left, left);
  STORE_FIELD(tree->right, right);
  tree->j = depth;
  return tree;
}

static uint64_t sum_and_free(node *tree) {
  if (!tree) return 0;
  uint64_t sum = tree->i + tree->j + sum_and_free(LOAD_FIELD(tree->left));
  sum += sum_and_free(LOAD_FIELD(tree->right));
  FREE(tree);
  return sum;
}

// As in the original, a collector's program never walks a whole temporary tree.
__attribute__((noinline)) static uint64_t temporary_tree(node *(*build)(long), long depth) {
  node *tree = build(depth);
  uint64_t sum = 0;
  for (node *at = tree; at; at = LOAD_FIELD(at->left)) sum += at->i + 2 * at->j;
  if (FREES_BY_HAND) sum_and_free(tree);
  return sum;
}

static uint64_t gcbench(long max_depth, [[maybe_unused]] int threads) {
  uint64_t sum = temporary_tree(bottom_up, max_depth + 2);
  node *long_lived = top_down(max_depth);
  long length = 4 * tree_size(max_depth);
  double *array = NEW_BYTES(length * sizeof(double));
  for (long i = 0; i < length / 2; i++) array[i] = 1.0 / (i + 1);
  for (long depth = MIN_DEPTH; depth <= max_depth; depth += 2) {
    long trees = 2 * tree_size(max_depth + 2) / tree_size(depth);
    for (long i = 0; i < trees; i++) sum += temporary_tree(top_down, depth);
    for (long i = 0; i < trees; i++) sum += temporary_tree(bottom_up, depth);
  }
  return mix(sum + sum_and_free(long_lived), (uint64_t)(1e9 * array[length / 4]));
}

WORKLOAD(gcbench, .name = "gcbench", .part = "throughput", .unit = "depth", .sizes = {11, 15, 18})
