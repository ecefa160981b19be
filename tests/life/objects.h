// The objects that the tests of an object's life are made of.

#ifndef GYRE_TESTS_LIFE_OBJECTS_H_
#define GYRE_TESTS_LIFE_OBJECTS_H_

#include "tests/support/support.h"

typedef GYRE_FIELD(struct node) node_field;
typedef GYRE_WEAK_FIELD(struct node) weak_field;
typedef GYRE_FIELD(void) any_field;

typedef struct node {
  node_field next, other;
  any_field payload;
  weak_field weak;
  long id, checksum;
} node;
GYRE_LAYOUT(node, next, other, payload, weak);

GYRE_BEGIN_DECLARATIONS

gyre_options settings(void);
bool is_emulated(void);

node *new_node(long id);
bool is_intact(const node *self, long id);

// Nodes linked by `next`, with ids from `length` down to 1.
node *new_chain(long length);
bool is_intact_chain(const node *first, long length);

// The same, with so much garbage between the nodes that the next cycle will want to move them.
node *new_sparse_chain(long length);

// A chain that is all young, under a plan that has young objects.
node *new_young_chain(long length);
bool is_young(const void *object);
long count_young(const node *chain);

// Changes when any node of the chain moves.
uintptr_t address_digest(const node *chain);

// Reclaims all that can be reclaimed, and overwrites it.
void collect_and_overwrite(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_LIFE_OBJECTS_H_
