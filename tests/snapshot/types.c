// Objects of every kind of allocation, among them types that share a shape.

#include "tests/snapshot/subject.h"

typedef struct apple {
  GYRE_FIELD(struct apple) next;
  long weight;
} apple;
GYRE_LAYOUT(apple, next);

typedef struct pear_s {
  GYRE_FIELD(struct pear_s) older;
  long ripeness;
} pear_t;
GYRE_LAYOUT(pear_t, older);

typedef struct {
  double x, y, z;
} point;
GYRE_LAYOUT(point);

// These two differ only in what they refer to.
typedef struct {
  long id;
  GYRE_FIELD(point) centre;
} circle;
GYRE_LAYOUT(circle, centre);

typedef struct {
  long id;
  GYRE_FIELD(apple) content;
} crate;
GYRE_LAYOUT(crate, content);

typedef struct {
  long length, capacity, hash;
  GYRE_FIELD(void) items[];
} tuple;
GYRE_LAYOUT(tuple);

typedef struct {
  long a, b;
  GYRE_FIELD(void) owner;
  char text[];
} label;
GYRE_LAYOUT(label, owner);

typedef GYRE_FIELD(apple) apple_field;

typedef struct a_type_whose_name_is_longer_than_a_field_can_carry {
  GYRE_FIELD(struct a_type_whose_name_is_longer_than_a_field_can_carry) more;
  long number;
} a_type_whose_name_is_longer_than_a_field_can_carry;
GYRE_LAYOUT(a_type_whose_name_is_longer_than_a_field_can_carry, more);

typedef struct {
  GYRE_FIELD(apple) apples;
  GYRE_WEAK_FIELD(apple) favourite;
  struct {
    GYRE_FIELD(struct pear_s) pears[2];
  } shelf;
  GYRE_FIELD(apple_field) basket;
  GYRE_FIELD(const char) name;
  GYRE_FIELD(point) place;
  GYRE_FIELD(crate) crates;
  GYRE_FIELD(struct a_type_whose_name_is_longer_than_a_field_can_carry) verbose;
  GYRE_FIELD(void) others[12];
  gyre_tagged_field tagged;
} shop;
GYRE_LAYOUT(shop, apples, favourite, shelf.pears, basket, name, place, crates, verbose, others,
            tagged);

static GYRE_FIELD(shop) the_shop;

static void stock_fruit(shop *self) {
  for (int i = 0; i < 10; i++) {
    apple *first = GYRE_NEW(apple);
    GYRE_STORE(first->next, GYRE_LOAD(self->apples));
    GYRE_STORE(self->apples, first);
  }
  GYRE_STORE(self->shelf.pears[1], GYRE_NEW(pear_t));
  GYRE_STORE(GYRE_LOAD(self->shelf.pears[1])->older, GYRE_NEW(pear_t));
  GYRE_STORE(self->basket, GYRE_NEW_FIELDS(apple_field, 5));
  GYRE_STORE(GYRE_LOAD(self->basket)[4], GYRE_NEW(apple));
  GYRE_STORE(self->favourite, GYRE_LOAD(GYRE_LOAD(self->basket)[4]));
  GYRE_STORE(self->crates, GYRE_NEW_ARRAY(crate, 5000));
  GYRE_STORE(GYRE_LOAD(self->crates)[4321].content, GYRE_NEW(apple));
}

static void stock(void *) {
  shop *self = GYRE_NEW(shop);
  GYRE_STORE(the_shop, self);
  stock_fruit(self);
  GYRE_STORE(self->name, (const char *)GYRE_NEW_ARRAY(char, 20));
  GYRE_STORE(self->place, GYRE_NEW(point));
  GYRE_STORE(self->verbose, GYRE_NEW(a_type_whose_name_is_longer_than_a_field_can_carry));
  circle *round = GYRE_NEW(circle);
  GYRE_STORE(round->centre, GYRE_NEW(point));
  tuple *several = GYRE_NEW_WITH_FIELDS(tuple, items, 7);
  GYRE_STORE(several->items[6], new_named("in_tuple"));
  GYRE_FIELD(void) *words = gyre_alloc_conservative(40);
  GYRE_STORE(words[3], new_named("in_conservative"));
  static const gyre_field_run runs[] = {{40, 1, GYRE_KIND_STRONG}, {0, 0, GYRE_KIND_DATA}};
  void *const others[] = {GYRE_NEW(crate),
                          round,
                          several,
                          words,
                          GYRE_NEW_FLEX(label, 100),
                          gyre_alloc_bytes(100),
                          GYRE_NEW(point),
                          GYRE_NEW_FIELDS(gyre_tagged_field, 9),
                          gyre_alloc(&(gyre_layout){"by hand", 48, 8, runs, 0}),
                          new_named("</text><script>&\033[31m\n\xff\xe2\x80\xae caf\xc3\xa9")};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    GYRE_STORE(self->others[i], others[i]);
  GYRE_STORE_REF(self->tagged, gyre_ref_to(new_named("in_tagged"), 0));
  make_cxx_objects();
}

void scene_of_types(long) {
  test_run_and_forget(stock, nullptr);
  CHECK(gyre_write_snapshot("types.heap") == 0);
}
