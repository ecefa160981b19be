#include "core/roots/ranges.h"

#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/vector.h"

enum { SLICE = 4096 };

// A search tree in order of address, and a heap in order of hash, which keeps it balanced. Nodes
// are named by one more than their index, since the vector moves as it grows.
typedef struct {
  gyre_root_range range;
  size_t children[2];
} node;

static gyre_lock ranges_lock;
static gyre_vector nodes;
static size_t root, vacant;  // Vacant nodes are linked by their first child.

static node *node_at(size_t name) { return &VECTOR_AT(&nodes, node, name - 1); }
static uint64_t rank_of(size_t name) { return hash_word((uintptr_t)node_at(name)->range.begin); }

static gyre_root_range first_ending_after(const gyre_word *word) {
  gyre_root_range found = {};
  for (size_t name = root; name;) {
    bool before = node_at(name)->range.end <= word;
    if (!before) found = node_at(name)->range;
    name = node_at(name)->children[before];
  }
  return found;
}

static gyre_root_range find(const gyre_word *word) {
  gyre_root_range range = first_ending_after(word);
  return range.begin <= word ? range : (gyre_root_range){};
}

static size_t *child_towards(size_t name, const gyre_word *begin) {
  return &node_at(name)->children[node_at(name)->range.begin < begin];
}

static size_t new_node(gyre_root_range range) {
  size_t name = vacant;
  if (name) {
    vacant = node_at(name)->children[0];
  } else if (VECTOR_PUSH(&nodes, node, (node){})) {
    name = nodes.count;
  } else {
    return 0;
  }
  node_at(name)->range = range;
  return name;
}

static bool insert(gyre_root_range range) {
  gyre_root_range next = first_ending_after(range.begin);
  if (next.kind && next.begin < range.end) {
    gyre_fatal("the roots at %p overlap those added at %p", (void *)range.begin,
               (void *)next.begin);
  }
  size_t name = new_node(range), *link = &root;
  if (!name) return false;
  while (*link && rank_of(*link) > rank_of(name)) link = child_towards(*link, range.begin);
  // What was there is split in two, to be the new node's children.
  size_t *sides[2] = {&node_at(name)->children[0], &node_at(name)->children[1]};
  for (size_t rest = *link; rest;) {
    bool after = node_at(rest)->range.begin > range.begin;
    *sides[after] = rest;
    sides[after] = &node_at(rest)->children[!after];
    rest = *sides[after];
  }
  *sides[0] = *sides[1] = 0;
  *link = name;
  return true;
}

bool gyre_add_range(gyre_root_range range) {
  lock(&ranges_lock);
  bool added = insert(range);
  unlock(&ranges_lock);
  return added;
}

static void remove_node(size_t *link) {
  size_t name = *link, sides[2] = {node_at(name)->children[0], node_at(name)->children[1]};
  while (sides[0] && sides[1]) {
    bool after = rank_of(sides[1]) > rank_of(sides[0]);
    *link = sides[after];
    link = &node_at(sides[after])->children[!after];
    sides[after] = *link;
  }
  *link = sides[0] | sides[1];
  node_at(name)->children[0] = vacant;
  vacant = name;
}

void gyre_shorten_range(gyre_word *begin, size_t count) {
  lock(&ranges_lock);
  size_t *link = &root;
  while (*link && node_at(*link)->range.begin != begin) link = child_towards(*link, begin);
  if (*link && (node_at(*link)->range.end -= count) <= begin) remove_node(link);
  unlock(&ranges_lock);
}

gyre_root_range gyre_range_at(const gyre_word *word) {
  lock(&ranges_lock);
  gyre_root_range range = find(word);
  unlock(&ranges_lock);
  return range;
}

void gyre_visit_ranges(gyre_slot_fn *visit, void *state) {
  lock(&ranges_lock);
  gyre_word *at = nullptr;
  for (gyre_root_range range; (range = first_ending_after(at)).kind; pass_lock(&ranges_lock)) {
    if (!at || at < range.begin) at = range.begin;
    for (gyre_word *end = at + min_size(SLICE, range.end - at); at < end; at++) {
      visit(state, at, range.kind);
    }
  }
  unlock(&ranges_lock);
}

void gyre_visit_word_in_range(gyre_word *word, bool waits, gyre_slot_fn *visit, void *state) {
  if (waits) {
    lock(&ranges_lock);
  } else if (!try_lock(&ranges_lock)) {
    return;
  }
  gyre_slot_kind kind = find(word).kind;
  if (kind) visit(state, word, kind);
  unlock(&ranges_lock);
}
