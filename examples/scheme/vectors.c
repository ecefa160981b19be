// Vectors. A write to many elements takes one slice barrier, which needs only their addresses.

#include "examples/scheme/eval.h"

static value wrap(const vector *v) { return tagged(v, TAG_VECTOR); }

value list_to_vector(value list) {
  vector *made = new_vector(as_list(list), NOTHING);
  slot *next = made->items;
  FOR_EACH(rest, list) set(next++, car(rest));
  return wrap(made);
}

static value slice_to_list(const vector *from, range part) {
  value list = NIL;
  for (size_t i = part.count; i; i--) list = cons(get(&from->items[part.start + i - 1]), list);
  return list;
}

value vector_to_list(value v) {
  const vector *from = as_vector(v);
  return slice_to_list(from, (range){0, from->length});
}

INLINE slot *element(const value *args) {
  vector *v = as_vector(args[0]);
  return &v->items[as_index(args[1], v->length)];
}

PRIMITIVE("vector?", 1, 1) { return boolean(tag_of(args[0]) == TAG_VECTOR); }
PRIMITIVE("vector-length", 1, 1) { return integer((int64_t)as_vector(args[0])->length); }
PRIMITIVE("vector-ref", 2, 2) { return get(element(args)); }
PRIMITIVE("list->vector", 1, 1) { return list_to_vector(args[0]); }

PRIMITIVE("vector-set!", 3, 3) {
  set(element(args), args[2]);
  return UNSPECIFIED;
}

PRIMITIVE("make-vector", 1, 2) {
  return wrap(new_vector(as_length(args[0]), count > 1 ? args[1] : FALSE));
}

PRIMITIVE("vector", 0, ANY) {
  vector *made = new_vector(count, NOTHING);
  for (size_t i = 0; i < count; i++) set(&made->items[i], args[i]);
  return wrap(made);
}

PRIMITIVE("vector->list", 1, 3) {
  const vector *from = as_vector(args[0]);
  return slice_to_list(from, as_range(args, count, 1, from->length));
}

PRIMITIVE("vector-fill!", 2, 4) {
  vector *to = as_vector(args[0]);
  range part = as_range(args, count, 2, to->length);
  fill_slots(to->items + part.start, args[1], part.count);
  return UNSPECIFIED;
}

PRIMITIVE("vector-copy", 1, 3) {
  vector *from = as_vector(args[0]);
  range part = as_range(args, count, 1, from->length);
  vector *to = new_vector(part.count, NOTHING);
  copy_slots(to->items, from->items + part.start, part.count);
  return wrap(to);
}

PRIMITIVE("vector-copy!", 3, 5) {
  vector *to = as_vector(args[0]), *from = as_vector(args[2]);
  range part = as_range(args, count, 3, from->length);
  size_t at = as_destination(args[1], part.count, to->length);
  copy_slots(to->items + at, from->items + part.start, part.count);
  return UNSPECIFIED;
}

PRIMITIVE("vector-append", 0, ANY) {
  size_t length = 0;
  for (size_t i = 0; i < count; i++) length += as_vector(args[i])->length;
  vector *to = new_vector(length, NOTHING);
  for (size_t i = 0, at = 0; i < count; i++) {
    vector *from = as_vector(args[i]);
    copy_slots(to->items + at, from->items, from->length);
    at += from->length;
  }
  return wrap(to);
}
