// Pairs and lists.

#include "examples/scheme/text.h"

void push_back(list_builder *builder, value item) {
  value cell = cons(item, NIL);
  if (builder->last) {
    set(&builder->last->cdr, cell);
  } else {
    builder->head = cell;
  }
  builder->last = use(cell);
}

value finish_list(list_builder *builder, value tail) {
  if (!builder->last) return tail;
  set(&builder->last->cdr, tail);
  return builder->head;
}

static value prepend(const value *items, size_t count, value list) {
  while (count) list = cons(items[--count], list);
  return list;
}

value list_of(const value *items, size_t count) { return prepend(items, count, NIL); }

value dotted_list_of(const value *items, size_t count) {
  return prepend(items, count - 1, items[count - 1]);
}

// Brent's cycle detection, on pointers, which can be compared with ==.
ptrdiff_t count_pairs(value list, value *tail) {
  const pair *landmark = nullptr;
  ptrdiff_t count = 0;
  for (*tail = list; is_pair(*tail); count++) {
    const pair *cell = use(*tail);
    if (cell == landmark) return -1;
    if (!(count & (count - 1))) landmark = cell;
    *tail = get(&cell->cdr);
  }
  return count;
}

ptrdiff_t list_length(value list) {
  value tail;
  ptrdiff_t count = count_pairs(list, &tail);
  return is(tail, NIL) ? count : -1;
}

size_t as_list(value list) {
  ptrdiff_t length = list_length(list);
  if (length < 0) reject("list", list);
  return length;
}

value append_two(value front, value back) {
  as_list(front);
  list_builder copy = {};
  FOR_EACH(rest, front) push_back(&copy, car(rest));
  return finish_list(&copy, back);
}

// member, or assoc if `in_entries`. `comparison` is a procedure, or FALSE to use `equals`.
INLINE value search(value key, value list, bool in_entries, bool (*equals)(value, value),
                    value comparison) {
  enum { SUSPICIOUSLY_LONG = 1 << 20 };
  value rest = list;
  for (size_t steps = 0; is_pair(rest); rest = cdr(rest)) {
    value item = car(rest), candidate = in_entries ? car(item) : item;
    if (is_true(comparison) ? is_true(CALL(comparison, key, candidate)) : equals(key, candidate)) {
      return in_entries ? item : rest;
    }
    if (++steps == SUSPICIOUSLY_LONG) as_list(list);
  }
  if (!is(rest, NIL)) reject("list", list);
  return FALSE;
}

value find_entry(value key, value entries) { return search(key, entries, true, same, FALSE); }

static value optional(const value *args, size_t count) { return count > 2 ? args[2] : FALSE; }

PRIMITIVE("memq", 2, 2) { return search(args[0], args[1], false, same, FALSE); }
PRIMITIVE("memv", 2, 2) { return search(args[0], args[1], false, is_eqv, FALSE); }
PRIMITIVE("member", 2, 3) {
  return search(args[0], args[1], false, is_equal, optional(args, count));
}
PRIMITIVE("assq", 2, 2) { return find_entry(args[0], args[1]); }
PRIMITIVE("assv", 2, 2) { return search(args[0], args[1], true, is_eqv, FALSE); }
PRIMITIVE("assoc", 2, 3) { return search(args[0], args[1], true, is_equal, optional(args, count)); }

static value assign(slot *at, value v) {
  set(at, v);
  return UNSPECIFIED;
}

PRIMITIVE("cons", 2, 2) { return cons(args[0], args[1]); }
PRIMITIVE("car", 1, 1) { return car(args[0]); }
PRIMITIVE("cdr", 1, 1) { return cdr(args[0]); }
PRIMITIVE("set-car!", 2, 2) { return assign(&as_pair(args[0])->car, args[1]); }
PRIMITIVE("set-cdr!", 2, 2) { return assign(&as_pair(args[0])->cdr, args[1]); }
PRIMITIVE("pair?", 1, 1) { return boolean(is_pair(args[0])); }
PRIMITIVE("null?", 1, 1) { return boolean(is(args[0], NIL)); }
PRIMITIVE("list?", 1, 1) { return boolean(list_length(args[0]) >= 0); }
PRIMITIVE("list", 0, ANY) { return list_of(args, count); }
PRIMITIVE("length", 1, 1) { return integer((int64_t)as_list(args[0])); }

static value follow(const char *path, size_t length, value v) {
  while (length--) v = path[length] == 'a' ? car(v) : cdr(v);
  return v;
}

#define PATH(path) \
  PRIMITIVE("c" path "r", 1, 1) { return follow(path, sizeof(path) - 1, args[0]); }
#define PATHS(prefix) PATH(prefix "aa") PATH(prefix "ad") PATH(prefix "da") PATH(prefix "dd")
PATHS("")
PATHS("a")
PATHS("d")
PATH("addd")
PATH("dddd")

static value drop(value list, value count) {
  for (size_t i = as_index(count, MAX_INTEGER); i; i--) list = cdr(list);
  return list;
}

PRIMITIVE("list-tail", 2, 2) { return drop(args[0], args[1]); }
PRIMITIVE("list-ref", 2, 2) { return car(drop(args[0], args[1])); }
PRIMITIVE("list-set!", 3, 3) { return assign(&as_pair(drop(args[0], args[1]))->car, args[2]); }
PRIMITIVE("list-copy", 1, 1) { return append_two(args[0], NIL); }

PRIMITIVE("make-list", 1, 2) {
  value list = NIL;
  for (size_t i = as_length(args[0]); i; i--) list = cons(count > 1 ? args[1] : FALSE, list);
  return list;
}

PRIMITIVE("append", 0, ANY) {
  value result = count ? args[--count] : NIL;
  while (count) result = append_two(args[--count], result);
  return result;
}

PRIMITIVE("reverse", 1, 1) {
  as_list(args[0]);
  value result = NIL;
  FOR_EACH(rest, args[0]) result = cons(car(rest), result);
  return result;
}

// Calls args[0] on the elements of the other arguments in step, until the shortest ends. They are
// lists, or whatever the primitive named `to_list` takes. The results go to `results`, if any.
static value traverse(const value *args, size_t count, const char *to_list, list_builder *results) {
  size_t width = count - 1;
  check_stack(2 * count * sizeof(value));
  value procedure = as_procedure(args[0]), rests[count], items[count];
  for (size_t i = 0; i < width; i++) {
    rests[i] = to_list ? CALL(builtin(to_list), args[1 + i]) : args[1 + i];
  }
  for (;;) {
    for (size_t i = 0; i < width; i++) {
      if (is(rests[i], NIL)) return results ? finish_list(results, NIL) : UNSPECIFIED;
      if (!is_pair(rests[i])) reject("list", args[1 + i]);
      items[i] = car(rests[i]);
      rests[i] = cdr(rests[i]);
    }
    value result = apply(procedure, items, width);
    if (results) push_back(results, result);
  }
}

PRIMITIVE("for-each", 2, ANY) { return traverse(args, count, nullptr, nullptr); }
PRIMITIVE("vector-for-each", 2, ANY) { return traverse(args, count, "vector->list", nullptr); }
PRIMITIVE("string-for-each", 2, ANY) { return traverse(args, count, "string->list", nullptr); }
PRIMITIVE("map", 2, ANY) { return traverse(args, count, nullptr, &(list_builder){}); }

PRIMITIVE("vector-map", 2, ANY) {
  return list_to_vector(traverse(args, count, "vector->list", &(list_builder){}));
}

PRIMITIVE("string-map", 2, ANY) {
  return list_to_string(traverse(args, count, "string->list", &(list_builder){}));
}
