// Each argument is evaluated once, and a value before its target.

#include <string.h>

#include "tests/api/fixtures.h"

static char order[8];

static void note(char event) { order[strlen(order)] = event; }

#define NOTED(event, expression) (note(event), expression)
#define TARGET (*NOTED('t', &root))
#define CHECK_ORDER(expression, expected) \
  do {                                    \
    memset(order, 0, sizeof order);       \
    (void)(expression);                   \
    CHECK(!strcmp(order, expected));      \
  } while (0)

CASE(Macros, OnAFieldEvaluateTheTargetLast, CONCURRENT) {
  cell *value = new_cell(1);
  gyre_ref ref = gyre_ref_to(value, 0);
  CHECK_ORDER(GYRE_STORE(TARGET, NOTED('v', value)), "vt");
  CHECK_ORDER(GYRE_LOAD(TARGET), "t");
  CHECK_ORDER(GYRE_RECORD(TARGET), "t");
  CHECK_ORDER(GYRE_EXCHANGE(TARGET, NOTED('v', value)), "vt");
  CHECK_ORDER(GYRE_COMPARE_AND_SWAP(TARGET, NOTED('e', value), NOTED('v', value)), "evt");
  CHECK_ORDER(GYRE_STORE_REF(TARGET, NOTED('v', ref)), "vt");
  CHECK_ORDER(GYRE_EXCHANGE_REF(TARGET, NOTED('v', ref)), "vt");
  CHECK_ORDER(GYRE_COMPARE_AND_SWAP_REF(TARGET, NOTED('e', ref), NOTED('v', ref)), "evt");
}

CASE(Macros, OfOtherKindsEvaluateOnce, CONCURRENT) {
  cell_field *fields = GYRE_NEW_FIELDS(cell_field, 2);
  CHECK_ORDER(GYRE_NEW_ARRAY(cell, NOTED('x', 2)), "x");
  CHECK_ORDER(GYRE_NEW_FLEX(cell, NOTED('x', 2)), "x");
  CHECK_ORDER(GYRE_NEW_FIELDS(cell_field, NOTED('x', 2)), "x");
  CHECK_ORDER(GYRE_RESIZE_ARRAY(cell, NOTED('x', new_cell(1)), NOTED('x', 1), NOTED('x', 2)),
              "xxx");
  CHECK_ORDER(GYRE_RESIZE_FIELDS(cell_field, NOTED('x', fields), 2, NOTED('x', 3)), "xx");
  CHECK_ORDER(GYRE_COPY_FIELDS(NOTED('x', fields), NOTED('x', fields + 1), NOTED('x', 1)), "xxx");
  CHECK_ORDER(GYRE_CLEAR_FIELDS(NOTED('x', fields), NOTED('x', 1)), "xx");
}

CASE(Macros, Nest, CONCURRENT) {
  GYRE_STORE(root, new_list(3));
  GYRE_STORE(GYRE_LOAD(root)->next, GYRE_EXCHANGE(root, new_cell(4)));
  check_list(GYRE_LOAD(root), 4);
}
