#include "tests/soak/items.h"

#include <stdatomic.h>
#include <string.h>

// An item refers only to lower ones, which bounds the graph.
enum { TOP = 3, CHILDREN = 2, ROOTS = 1024, STATIC_ROOTS = 128 };

// An edge never changes, so one store replaces a reference and the id beside it.
typedef struct {
  GYRE_FIELD(item) target;
  uint64_t source_id, target_id;
} edge;
GYRE_LAYOUT(edge, target);
typedef GYRE_FIELD(edge) edge_field;

struct item {
  edge_field children[CHILDREN];
  GYRE_WEAK_FIELD(item) acquaintance;
  GYRE_WEAK_FIELD(item) self;
  uint64_t id, acquaintance_id;
  uint32_t height, hash, bytes;
  atomic_bool finalized;
  unsigned char payload[];
};
GYRE_LAYOUT(item, children, acquaintance, self);

static edge_field static_roots[STATIC_ROOTS];
static GYRE_FIELD(edge_field) other_roots;
static atomic_ulong made, weak_cleared, finalizers_added, finalizers_run;

// A root's id is its index.
static edge_field *root_at(size_t index) {
  return index < STATIC_ROOTS ? &static_roots[index] : &GYRE_LOAD(other_roots)[index];
}

static void check_payload(const item *subject) {
  CHECK(subject->id >= ROOTS && subject->height <= TOP);
  for (size_t i = 0; i < subject->bytes; i += 1 + i / 4) {
    CHECK(subject->payload[i] == (unsigned char)subject->id);
  }
}

static item *follow(edge_field *field, uint64_t source_id) {
  edge *link = GYRE_LOAD(*field);
  CHECK(link && link->source_id == source_id);
  item *target = GYRE_LOAD(link->target);
  CHECK(target && target->id == link->target_id);
  return target;
}

static void point(edge_field *field, uint64_t source_id, item *target) {
  edge *link = GYRE_NEW(edge);
  link->source_id = source_id;
  link->target_id = target->id;
  GYRE_STORE(link->target, target);
  GYRE_STORE(*field, link);
}

static void check_from(item *root, const char *origin, int depth) {
  check_payload(root);
  if (root->finalized) {
    fail_case(__FILE__, __LINE__, "item %lu of %lu is %d edges from %s, and was finalized",
              root->id - ROOTS, made, depth, origin);
  }
  for (size_t i = 0; root->height && i < CHILDREN; i++) {
    item *child = follow(&root->children[i], root->id);
    CHECK(child->height < root->height);
    check_from(child, origin, depth + 1);
  }
}

void check_item_in(item *root, const char *function) { check_from(root, function, 0); }

// Apart from check_item, since a signal handler may not ask for a hash.
static void check_identity(item *subject) {
  CHECK(GYRE_LOAD(subject->self) == subject);
  CHECK(!subject->hash || subject->hash == gyre_identity_hash(subject));
  item *acquaintance = GYRE_LOAD(subject->acquaintance);
  weak_cleared += subject->acquaintance_id && !acquaintance;
  if (!acquaintance) return;
  CHECK(acquaintance->id == subject->acquaintance_id);
  check_from(acquaintance, "a weak field", 0);
}

static void finalize(void *object, void *id) {
  item *dead = object;
  CHECK(dead->id == (uintptr_t)id && !atomic_exchange(&dead->finalized, true));
  check_payload(dead);
  if (dead->height) check_payload(follow(&dead->children[0], dead->id));
  finalizers_run++;
}

// NULL while the graph is being built.
static item *find_shared(uint64_t *random, uint32_t max_height) {
  size_t index = random_below(random, ROOTS);
  if (!GYRE_LOAD(*root_at(index))) return nullptr;
  item *found = follow(root_at(index), index);
  while (found->height > max_height) {
    found = follow(&found->children[random_below(random, CHILDREN)], found->id);
  }
  return found;
}

static item *new_of_height(uint64_t *random, uint32_t height) {
  size_t most_bytes = random_below(random, 32) ? 64 : random_below(random, 64) ? 2000 : 100000;
  size_t bytes = random_below(random, most_bytes);
  item *added = GYRE_NEW_FLEX(item, bytes);
  added->id = ROOTS + made++;
  added->height = height;
  added->bytes = bytes;
  memset(added->payload, (unsigned char)added->id, bytes);
  GYRE_STORE(added->self, added);
  for (size_t i = 0; height && i < CHILDREN; i++) {
    item *shared = random_below(random, 4) ? nullptr : find_shared(random, height - 1);
    point(&added->children[i], added->id, shared ? shared : new_of_height(random, height - 1));
  }
  item *acquaintance = random_below(random, 4) ? nullptr : find_shared(random, TOP);
  if (acquaintance) added->acquaintance_id = acquaintance->id;
  GYRE_STORE(added->acquaintance, acquaintance);
  if (!random_below(random, 64)) added->hash = gyre_identity_hash(added);
  if (!random_below(random, 64)) {
    finalizers_added++;
    gyre_add_finalizer(added, finalize, (void *)added->id);
  }
  return added;
}

item *new_item(uint64_t *random) { return new_of_height(random, TOP); }

void build_graph(uint64_t *random) {
  GYRE_STORE(other_roots, GYRE_NEW_FIELDS(edge_field, ROOTS));
  for (size_t i = 0; i < ROOTS; i++) point(root_at(i), i, new_item(random));
}

void check_part_of_graph(uint64_t *random) { check_from(find_shared(random, 1), "a root", 0); }

void check_graph(void) {
  for (size_t i = 0; i < ROOTS; i++) check_item(follow(root_at(i), i));
}

// For a moment, only this thread's stack may hold either child.
static void swap_children(item *a, item *b) {
  if (!a->height || a->height != b->height) return;
  item *of_a = follow(&a->children[0], a->id), *of_b = follow(&b->children[1], b->id);
  point(&a->children[0], a->id, of_b);
  point(&b->children[1], b->id, of_a);
}

void change_graph(uint64_t *random) {
  for (int step = 0; step < 100; step++) {
    item *fresh = new_item(random);
    uint32_t height = random_below(random, TOP + 1);
    item *shared = find_shared(random, height);
    swap_children(shared, find_shared(random, height));
    check_identity(shared);
    check_from(shared, "a shared item", 0);
    check_item(fresh);
    size_t index = random_below(random, 4 * ROOTS);
    if (index < ROOTS) point(root_at(index), index, fresh);
  }
}

item_counts count_items(void) {
  return (item_counts){made, weak_cleared, finalizers_added, finalizers_run};
}

void drop_graph(void) {
  for (size_t i = 0; i < ROOTS; i++) GYRE_STORE(*root_at(i), nullptr);
}
