// A forest of 32-byte nodes, one tree for each MiB. Each step replaces a random subtree, until
// the steps have allocated enough for any collector to go through whole cycles.

#include <stdlib.h>
#include <unistd.h>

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

static uint64_t subtrees(long trees, [[maybe_unused]] int threads) {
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

// As in a server with a thread for each connection, of which one is active.
enum { CONNECTIONS = 16 };
static int connection[2];

static uint64_t work_or_read(share part) {
  if (part.index) return read(connection[0], &(char){}, 1);
  uint64_t sum = subtrees(part.size, 1);
  close(connection[1]);
  return sum;
}

static uint64_t beside_readers(long trees, [[maybe_unused]] int threads) {
  if (pipe(connection)) abort();
  return run_on_threads(work_or_read, trees, CONNECTIONS);
}

WORKLOAD(beside_readers, .name = "beside-readers", .part = "latency", .unit = "MiB live",
         .sizes = {6, 400})
