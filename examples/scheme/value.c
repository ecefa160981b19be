// Making, checking and comparing values.

#include <inttypes.h>
#include <stdlib.h>

#include "examples/scheme/eval.h"

const char *const kind_names[] = {
    [KIND_ALIAS] = "identifier",
    [KIND_CASE_LAMBDA] = "procedure",
    [KIND_CONTINUATION] = "continuation",
    [KIND_ERROR] = "error object",
    [KIND_MACRO] = "macro",
    [KIND_PARAMETER] = "parameter",
    [KIND_PORT] = "port",
    [KIND_PROMISE] = "promise",
    [KIND_QUEUE] = "queue",
    [KIND_RECORD] = "record",
    [KIND_RECORD_TYPE] = "record type",
    [KIND_TABLE] = "hash table",
    [KIND_VALUES] = "values",
};

void *as_kind(value v, object_kind kind) {
  if (!is_kind(v, kind)) reject(kind_names[kind], v);
  return use(v);
}

int64_t as_integer(value v) {
  if (!is_integer(v)) reject("exact integer", v);
  return integer_of(v);
}

uint32_t as_character(value v) {
  if (tag_of(v) != TAG_CHARACTER) reject("character", v);
  return (uint32_t)(v.bits >> 4);
}

size_t as_length(value v) {
  if (as_integer(v) < 0) reject("length", v);
  if ((size_t)integer_of(v) > MAX_LENGTH) out_of_memory();
  return integer_of(v);
}

size_t as_index(value v, size_t limit) {
  size_t index = as_integer(v);
  if (index >= limit) fail("%s: index %" PRId64 " is out of range", running.who, integer_of(v));
  return index;
}

range as_range(const value *args, size_t count, size_t first, size_t length) {
  size_t end = count > first + 1 ? as_index(args[first + 1], length + 1) : length;
  size_t start = count > first ? as_index(args[first], end + 1) : 0;
  return (range){start, end - start};
}

size_t as_destination(value at, size_t count, size_t length) {
  size_t index = as_index(at, length + 1);
  if (count > length - index) fail("%s: %zu elements do not fit there", running.who, count);
  return index;
}

value cadr(value v) { return car(cdr(v)); }
value cddr(value v) { return cdr(cdr(v)); }

value new_object(object_kind kind, const void *native, const value *fields, size_t count) {
  object *made = NEW_WITH_SLOTS(object, fields, count);
  made->kind = kind;
  made->native = (void *)native;
  for (size_t i = 0; i < count; i++) set(&made->fields[i], fields[i]);
  return tagged(made, TAG_OBJECT);
}

value field(value v, size_t index) { return get(&((object *)use(v))->fields[index]); }
void *native_of(value v) { return ((object *)use(v))->native; }

void set_field(value v, size_t index, value content) {
  set(&((object *)use(v))->fields[index], content);
}

value real(double number) {
  double *box = new_bytes(sizeof *box);
  *box = number;
  return tagged(box, TAG_REAL);
}

vector *new_vector(size_t length, value fill) {
  vector *made = NEW_WITH_SLOTS(vector, items, length);
  made->length = length;
  if (!is(fill, NOTHING)) fill_slots(made->items, fill, length);
  return made;
}

string *new_string(size_t length) {
  string *made = new_bytes(sizeof(string) + length * sizeof(uint32_t));
  made->length = length;
  return made;
}

int compare_strings(value a, value b) {
  const string *left = as_string(a), *right = as_string(b);
  for (size_t i = 0; i < left->length && i < right->length; i++) {
    int difference = (int)left->characters[i] - (int)right->characters[i];
    if (difference) return difference;
  }
  return (left->length > right->length) - (left->length < right->length);
}

bool is_eqv(value a, value b) {
  if (tag_of(a) != TAG_REAL || tag_of(b) != TAG_REAL) return same(a, b);
  return memcmp(use(a), use(b), sizeof(double)) == 0;
}

static bool are_equal_vectors(const vector *a, const vector *b) {
  if (a->length != b->length) return false;
  for (size_t i = 0; i < a->length; i++) {
    if (!is_equal(get(&a->items[i]), get(&b->items[i]))) return false;
  }
  return true;
}

bool is_equal(value a, value b) {
  enum { SUSPICIOUSLY_LONG = 1 << 20 };
  check_stack(0);
  for (size_t steps = 0; is_pair(a) && is_pair(b) && !same(a, b); a = cdr(a), b = cdr(b)) {
    if (!is_equal(car(a), car(b))) return false;
    value tail;
    if (++steps == SUSPICIOUSLY_LONG && count_pairs(a, &tail) < 0 && count_pairs(b, &tail) < 0) {
      fail("cannot compare circular lists");
    }
  }
  if (is_eqv(a, b)) return true;
  if (tag_of(a) != tag_of(b)) return false;
  if (tag_of(a) == TAG_STRING) return !compare_strings(a, b);
  return tag_of(a) == TAG_VECTOR && are_equal_vectors(use(a), use(b));
}

void *permanent_bytes(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) out_of_memory();
  return memory;
}

slot *permanent_slot(value content) {
  enum { SLOTS_AT_A_TIME = 1024 };
  static slot *next, *end;
  if (next == end) {
    next = permanent_bytes(SLOTS_AT_A_TIME * sizeof(slot));
    end = next + SLOTS_AT_A_TIME;
    add_roots(next, SLOTS_AT_A_TIME);
  }
  set(next, content);
  return next++;
}

PRIMITIVE("eq?", 2, 2) { return boolean(same(args[0], args[1])); }
PRIMITIVE("eqv?", 2, 2) { return boolean(is_eqv(args[0], args[1])); }
PRIMITIVE("equal?", 2, 2) { return boolean(is_equal(args[0], args[1])); }
PRIMITIVE("not", 1, 1) { return boolean(!is_true(args[0])); }
PRIMITIVE("boolean?", 1, 1) { return boolean(is(args[0], TRUE) || is(args[0], FALSE)); }
