// What define-record-type and delay expand into.

#include "examples/scheme/text.h"

// A record's first field is its type, whose only field is its name.
static bool has_type(value v, value type) {
  return is_kind(v, KIND_RECORD) && same(field(v, 0), type);
}

// Takes a type, a record and an index.
static slot *record_slot(const value *args) {
  if (!has_type(args[1], args[0])) {
    const symbol *name = as_symbol(field(args[0], 0));
    fail("expected a record of type %s, got %s", name->name, describe(args[1]));
  }
  return &((object *)use(args[1]))->fields[integer_of(args[2])];
}

PRIMITIVE("%record", 1, ANY) { return new_object(KIND_RECORD, nullptr, args, count); }
PRIMITIVE("%record-type", 1, 1) { return new_object(KIND_RECORD_TYPE, nullptr, args, count); }
PRIMITIVE("%record?", 2, 2) { return boolean(has_type(args[1], args[0])); }
STYLED_PRIMITIVE("%record-ref", 3, 3, BLAMES_CALLER) { return get(record_slot(args)); }

STYLED_PRIMITIVE("%record-set!", 4, 4, BLAMES_CALLER) {
  set(record_slot(args), args[3]);
  return UNSPECIFIED;
}

// A promise holds (#t . value) or (#f . thunk). A chain of delay-force comes to share one such
// pair, and so is forced in constant space.
static value new_promise(value done, value content) {
  return OBJECT(KIND_PROMISE, nullptr, cons(done, content));
}

PRIMITIVE("%promise", 2, 2) { return new_promise(args[0], args[1]); }
PRIMITIVE("promise?", 1, 1) { return boolean(is_kind(args[0], KIND_PROMISE)); }

PRIMITIVE("make-promise", 1, 1) {
  return is_kind(args[0], KIND_PROMISE) ? args[0] : new_promise(TRUE, args[0]);
}

PRIMITIVE("force", 1, 1) {
  value promise = args[0];
  if (!is_kind(promise, KIND_PROMISE)) return promise;
  while (!is_true(car(field(promise, 0)))) {
    value next = apply(cdr(field(promise, 0)), nullptr, 0), state = field(promise, 0);
    if (is_true(car(state))) break;
    as_kind(next, KIND_PROMISE);
    copy_slots(&as_pair(state)->car, &as_pair(field(next, 0))->car, 2);
    set_field(next, 0, state);
  }
  return cdr(field(promise, 0));
}
