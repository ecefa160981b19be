#include <assert.h>
#include <gyre/gyre.h>

#include SAMPLE

GYRE_LAYOUT(node, next);
node_field root;

void insert(node_field *place, long key) {
  node *added = GYRE_NEW(node);
  added->key = key;
  GYRE_STORE(added->next, GYRE_LOAD(*place));
  GYRE_STORE(*place, added);
}

int main(void) {
  insert(&root, 1);
  insert(&GYRE_LOAD(root)->next, 2);
  gyre_collect();
  assert(GYRE_LOAD(root)->key == 1 && GYRE_LOAD(GYRE_LOAD(root)->next)->key == 2);
}
