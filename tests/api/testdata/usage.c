// Right as it stands, in C and in C++. Each MISTAKE_ macro adds one line that must not compile.
// A comment beside the macro is part of the first error in C.

#include <gyre/gyre.h>

typedef struct node node;
typedef GYRE_FIELD(node) node_field;
struct node {
  node_field left, right;
  GYRE_WEAK_FIELD(node) parent;
  gyre_tagged_field value;
  long key;
  node *plain;
  node_field *plain_array;
};
GYRE_LAYOUT(node, left, right, parent, value);

typedef struct {
  size_t count;
  node_field items[1];
} row;
GYRE_LAYOUT(row);

extern node_field tree;

struct opaque;
static struct {
  GYRE_FIELD(void) any;
  GYRE_FIELD(const node) constant;
  GYRE_FIELD(struct opaque) opaque;
} others;

bool use_everything(node *a, node *b, const node *constant, long *number);

bool use_everything(node *a, node *b, const node *constant, long *number) {
  node_field *fields = GYRE_RESIZE_FIELDS(node_field, GYRE_NEW_FIELDS(node_field, 2), 2, 4);
  GYRE_STORE(a->left, GYRE_NEW(node));
  GYRE_STORE(a->right, NULL);
  GYRE_STORE(others.any, b);
  GYRE_STORE(others.constant, b);
  GYRE_STORE(others.opaque, GYRE_LOAD(others.opaque));
  GYRE_STORE(a->parent, GYRE_NEW_FLEX(node, 8));
  GYRE_STORE(tree, GYRE_RESIZE_ARRAY(node, GYRE_NEW_ARRAY(node, 2), 2, 3));
  GYRE_STORE(GYRE_NEW_WITH_FIELDS(row, items, 3)->items[0], GYRE_EXCHANGE(b->left, a));
  GYRE_STORE_REF(a->value, GYRE_EXCHANGE_REF(b->value, gyre_ref_to(a, 0)));
  GYRE_STORE(GYRE_EXCHANGE(a->right, b)->left, a);
  GYRE_COPY_FIELDS(fields, fields + 1, 2);
  GYRE_CLEAR_FIELDS(fields, 1);
  GYRE_BEFORE_FIELD_WRITE(a->left);
  GYRE_AFTER_FIELD_WRITE(a->left);
  GYRE_BEFORE_SLICE_WRITE(fields, 2);
  GYRE_AFTER_SLICE_WRITE(fields, 2);
  GYRE_ADD_ROOTS(&tree, 1);
  gyre_ref ref = GYRE_RECORD(constant->value);
  b = GYRE_LOAD(GYRE_LOAD(GYRE_EXCHANGE(fields++[0], b)->left)->right);
  for (node *at = GYRE_LOAD(tree); at; at = GYRE_LOAD(at->left)) at->key++;
  *number = GYRE_LOAD(constant->left)->key + GYRE_LOAD(constant->parent)->key;

#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  GYRE_STORE(a->right, nullptr);
  auto loaded = GYRE_LOAD(a->left);
  auto replaced = GYRE_EXCHANGE(loaded->right, nullptr);
  auto swapped = GYRE_COMPARE_AND_SWAP(a->left, nullptr, replaced);
  auto recorded = GYRE_EXCHANGE_REF(a->value, GYRE_RECORD(b->value));
  auto made = GYRE_NEW_WITH_FIELDS(row, items, 2);
  made->count = swapped && gyre_same(recorded, ref);
  b = GYRE_RESIZE_ARRAY(node, nullptr, 0, 1);
  fields = GYRE_RESIZE_FIELDS(node_field, nullptr, 0, 1);
#endif

#if defined(MISTAKE_ASSIGN_A_POINTER)
  a->left = b;
#elif defined(MISTAKE_ASSIGN_A_FIELD)
  a->left = b->left;
#elif defined(MISTAKE_DEREFERENCE_A_FIELD)
  *number = a->left->key;
#elif defined(MISTAKE_READ_A_FIELD)
  b = a->left;
#elif defined(MISTAKE_COMPARE_FIELDS)
  *number = a->left == b->left;
#elif defined(MISTAKE_TEST_A_FIELD)
  if (a->left) *number = 0;
#elif defined(MISTAKE_COPY_A_STRUCT)
  *a = *b;
#elif defined(MISTAKE_STORE_THE_WRONG_TYPE)  // has another type
  GYRE_STORE(a->left, number);
#elif defined(MISTAKE_STORE_AN_INTEGER)  // must be a pointer
  GYRE_STORE(a->left, *number);
#elif defined(MISTAKE_STORE_AWAY_CONST)  // has other qualifiers
  GYRE_STORE(a->left, constant);
#elif defined(MISTAKE_STORE_TO_A_PLAIN_POINTER)  // needs a GYRE_FIELD
  GYRE_STORE(a->plain, b);
#elif defined(MISTAKE_EXPECT_THE_WRONG_TYPE)
  GYRE_COMPARE_AND_SWAP(a->left, number, b);
#elif defined(MISTAKE_LOAD_A_TAGGED_FIELD)  // needs GYRE_RECORD
  (void)GYRE_LOAD(a->value);
#elif defined(MISTAKE_DEREFERENCE_A_REF)
  *number = ((node *)ref)->key;
#elif defined(MISTAKE_ALLOCATE_WITH_NO_LAYOUT)  // gyre_layout_of_gyre_stats
  (void)GYRE_NEW(gyre_stats);
#elif defined(MISTAKE_LAY_OUT_A_PLAIN_POINTER)  // node.plain is in GYRE_LAYOUT
  GYRE_LAYOUT(node, plain);
#elif defined(MISTAKE_LAY_OUT_A_POINTER_TO_FIELDS)  // node.plain_array is in GYRE_LAYOUT
  GYRE_LAYOUT(node, plain_array);
#elif defined(MISTAKE_LOAD_A_PLAIN_POINTER)  // needs a GYRE_FIELD
  b = GYRE_LOAD(a->plain);
#elif defined(MISTAKE_STORE_A_FIELD)  // read a field with GYRE_LOAD
  GYRE_STORE(a->left, b->left);
#elif defined(MISTAKE_STORE_A_POINTER_IN_A_TAGGED_FIELD)  // ends in _REF
  GYRE_STORE(a->value, NULL);
#elif defined(MISTAKE_ALLOCATE_WITH_A_TAIL_OF_NO_FIELDS)
  (void)GYRE_NEW_WITH_FIELDS(node, key, 1);
#endif

  return GYRE_COMPARE_AND_SWAP(a->left, b, a) && GYRE_COMPARE_AND_SWAP_REF(a->value, ref, ref) &&
         gyre_same(ref, GYRE_RECORD(b->value)) && gyre_use(&ref, UINTPTR_MAX) == a;
}
