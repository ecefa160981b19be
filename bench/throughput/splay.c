// A splay tree whose nodes carry payloads: old objects are rewritten all the time, and die in
// middle age.

#include <string.h>

#include "bench/harness/manager.h"

enum { PAYLOAD_DEPTH = 3, LEAF_NUMBERS = 10, LEAF_TEXT = 40, REPLACEMENTS_PER_NODE = 6 };

// A leaf holds numbers and text where a branch holds two payloads.
typedef struct payload {
  FIELD(void) first, second;
} payload;
LAYOUT(payload, first, second);

typedef struct node {
  FIELD(struct node) children[2];
  FIELD(payload) value;
  uint64_t key;
} node;
LAYOUT(node, children, value);

static payload *new_payload(int depth, uint64_t key) {
  payload *made = NEW(payload);
  if (depth) {
    STORE_FIELD(made->first, new_payload(depth - 1, key));
    STORE_FIELD(made->second, new_payload(depth - 1, key + 1));
    return made;
  }
  uint32_t *numbers = NEW_BYTES(LEAF_NUMBERS * sizeof *numbers);
  for (int i = 0; i < LEAF_NUMBERS; i++) numbers[i] = key + i;
  STORE_FIELD(made->first, numbers);
  STORE_FIELD(made->second, memset(NEW_BYTES(LEAF_TEXT), 'a' + key % 26, LEAF_TEXT));
  return made;
}

static void free_payload(payload *dead, int depth) {
  if (!dead) return;
  void *parts[] = {LOAD_FIELD(dead->first), LOAD_FIELD(dead->second)};
  for (int i = 0; i < 2; i++) depth ? free_payload(parts[i], depth - 1) : FREE(parts[i]);
  FREE(dead);
}

static uint64_t sample_payload(const payload *at) {
  for (int depth = PAYLOAD_DEPTH; depth; depth--) at = LOAD_FIELD(at->second);
  return *(uint32_t *)LOAD_FIELD(at->first) + *(char *)LOAD_FIELD(at->second);
}

// Top-down. Returns the new root: the node with `key`, or a neighbour of where it would be.
static node *splay(node *tree, uint64_t key) {
  node *heads[2] = {nullptr, nullptr},
       *tails[2] = {nullptr, nullptr};  // Of the smaller and the greater.
  while (key != tree->key) {
    int side = key > tree->key;
    node *child = LOAD_FIELD(tree->children[side]);
    if (child && key != child->key && (key > child->key) == side) {
      STORE_FIELD(tree->children[side], LOAD_FIELD(child->children[!side]));
      STORE_FIELD(child->children[!side], tree);
      tree = child;
      child = LOAD_FIELD(tree->children[side]);
    }
    if (!child) break;
    if (tails[!side]) {
      STORE_FIELD(tails[!side]->children[side], tree);
    } else {
      heads[!side] = tree;
    }
    tails[!side] = tree;
    tree = child;
  }
  for (int side = 0; side < 2; side++) {
    if (!tails[side]) continue;
    STORE_FIELD(tails[side]->children[!side], LOAD_FIELD(tree->children[side]));
    STORE_FIELD(tree->children[side], heads[side]);
  }
  return tree;
}

static node *insert(node *tree, uint64_t key) {
  node *made = NEW(node);
  made->key = key;
  STORE_FIELD(made->value, new_payload(PAYLOAD_DEPTH, key));
  if (!tree) return made;
  tree = splay(tree, key);
  int side = key > tree->key;
  STORE_FIELD(made->children[side], LOAD_FIELD(tree->children[side]));
  STORE_FIELD(made->children[!side], tree);
  STORE_FIELD(tree->children[side], nullptr);
  return made;
}

static node *remove_root(node *root) {
  node *rest = LOAD_FIELD(root->children[0]), *greater = LOAD_FIELD(root->children[1]);
  if (rest) {
    rest = splay(rest, root->key);
    STORE_FIELD(rest->children[1], greater);
  }
  if (FREES_BY_HAND) free_payload(LOAD_FIELD(root->value), PAYLOAD_DEPTH);
  FREE(root);
  return rest ? rest : greater;
}

static uint64_t splay_tree(long nodes, [[maybe_unused]] int threads) {
  uint64_t random = 1, sum = 0;
  node *tree = nullptr;
  for (long i = 0; i < nodes * (1 + REPLACEMENTS_PER_NODE); i++) {
    tree = insert(tree, (uint64_t)next_random(&random) << 32 | i);
    if (i < nodes) continue;
    tree = splay(tree, (uint64_t)next_random(&random) << 32);
    sum = mix(sum, sample_payload(LOAD_FIELD(tree->value)));
    tree = remove_root(tree);
  }
  return sum;
}

WORKLOAD(splay_tree, .name = "splay", .part = "throughput", .unit = "nodes",
         .sizes = {1000, 10000, 50000})
