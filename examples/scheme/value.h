// Scheme's values. The tag alone tells most types apart, so a type test touches no object.

#ifndef GYRE_EXAMPLES_SCHEME_VALUE_H_
#define GYRE_EXAMPLES_SCHEME_VALUE_H_

#include "examples/scheme/memory.h"

// An integer's low bits are 01, which takes the four tags that are missing here.
typedef enum {
  TAG_OBJECT = 0,
  TAG_PAIR = 2,
  TAG_CLOSURE = 4,
  TAG_SYMBOL = 6,
  TAG_VECTOR = 8,
  TAG_STRING = 10,
  TAG_REAL = 12,
  TAG_CONSTANT = 3,
  TAG_PRIMITIVE = 7,
  TAG_CHARACTER = 11,
  TAG_KEYWORD = 15,
} tag;

#define CONSTANT(number) ((value){(number) << 4 | TAG_CONSTANT})
#define FALSE CONSTANT(0)
#define TRUE CONSTANT(1)
#define NIL CONSTANT(2)
#define UNSPECIFIED CONSTANT(3)
#define END_OF_FILE CONSTANT(4)
#define NOTHING ((value){})  // What a new slot holds. No program ever sees it.

#define MAX_INTEGER (INT64_MAX >> 2)
#define MAX_LENGTH ((size_t)1 << 48)  // No size overflows below this.

typedef struct {
  slot car, cdr;
} pair;
LAYOUT(pair, car, cdr);

typedef struct {
  const struct node *lambda;
  slot frame;
} closure;
LAYOUT(closure, frame);

typedef struct {
  size_t length;
  slot items[];
} vector;
LAYOUT(vector);

typedef struct {
  size_t length;
  uint32_t characters[];
} string;

typedef struct {
  struct global *global;  // NULL until code mentions it.
  size_t length;
  char name[];  // UTF-8, with a zero after it.
} symbol;

typedef enum {
  KIND_ALIAS,
  KIND_CASE_LAMBDA,
  KIND_CONTINUATION,
  KIND_ERROR,
  KIND_MACRO,
  KIND_PARAMETER,
  KIND_PORT,
  KIND_PROMISE,
  KIND_QUEUE,
  KIND_RECORD,
  KIND_RECORD_TYPE,
  KIND_TABLE,
  KIND_VALUES,
} object_kind;

// Every rarer type.
typedef struct {
  object_kind kind;
  void *native;  // Never in the heap.
  slot fields[];
} object;
LAYOUT(object);

extern const char *const kind_names[];

// Raises an error that names the running primitive.
[[noreturn]] void reject(const char *expected, value got);

INLINE value tagged(const void *address, tag t) { return (value){(uintptr_t)address | t}; }
INLINE tag tag_of(value v) { return (tag)(v.bits & TAG_MASK); }
INLINE bool is(value v, value immediate) { return v.bits == immediate.bits; }
INLINE bool is_true(value v) { return !is(v, FALSE); }
INLINE bool is_integer(value v) { return (v.bits & 3) == 1; }
INLINE bool is_pair(value v) { return tag_of(v) == TAG_PAIR; }

INLINE bool is_kind(value v, object_kind kind) {
  return tag_of(v) == TAG_OBJECT && *(object_kind *)use(v) == kind;
}

INLINE value boolean(bool truth) { return truth ? TRUE : FALSE; }
INLINE value integer(int64_t n) { return (value){(uintptr_t)n << 2 | 1}; }
INLINE value character(uint32_t code) { return (value){(uintptr_t)code << 4 | TAG_CHARACTER}; }
INLINE int64_t integer_of(value v) { return (int64_t)v.bits >> 2; }

// The descriptor of a primitive or a keyword, which is static.
INLINE const void *descriptor_of(value v) { return (void *)(v.bits & ~(uintptr_t)TAG_MASK); }

// Each as_* checks a type, and is where a value that may be stale becomes a good pointer.
INLINE void *as_tagged(value v, tag t, const char *expected) {
  if (tag_of(v) != t) reject(expected, v);
  return use(v);
}

INLINE pair *as_pair(value v) { return as_tagged(v, TAG_PAIR, "pair"); }
INLINE vector *as_vector(value v) { return as_tagged(v, TAG_VECTOR, "vector"); }
INLINE string *as_string(value v) { return as_tagged(v, TAG_STRING, "string"); }
INLINE symbol *as_symbol(value v) { return as_tagged(v, TAG_SYMBOL, "symbol"); }
void *as_kind(value v, object_kind kind);
int64_t as_integer(value v);
uint32_t as_character(value v);
size_t as_length(value v);
size_t as_index(value v, size_t limit);  // Below `limit`.

// The part of a sequence that optional start and end arguments, from args[first] on, select.
typedef struct {
  size_t start, count;
} range;
range as_range(const value *args, size_t count, size_t first, size_t length);

// Where `count` elements can be copied to, in a sequence of `length`.
size_t as_destination(value at, size_t count, size_t length);

INLINE value car(value v) { return get(&as_pair(v)->car); }
INLINE value cdr(value v) { return get(&as_pair(v)->cdr); }

INLINE value cons(value first, value rest) {
  pair *cell = NEW(pair);
  set(&cell->car, first);
  set(&cell->cdr, rest);
  return tagged(cell, TAG_PAIR);
}

value cadr(value v);
value cddr(value v);

// `...` is an array's initialiser. The last element of LIST_STAR is the list's tail.
#define COUNTED(...) (value[]){__VA_ARGS__}, sizeof((value[]){__VA_ARGS__}) / sizeof(value)
#define LIST(...) list_of(COUNTED(__VA_ARGS__))
#define LIST_STAR(...) dotted_list_of(COUNTED(__VA_ARGS__))
#define OBJECT(kind, native, ...) new_object(kind, native, COUNTED(__VA_ARGS__))
#define FOR_EACH(rest, list) for (value rest = (list); is_pair(rest); (rest) = cdr(rest))

value new_object(object_kind kind, const void *native, const value *fields, size_t count);
value field(value v, size_t index);
void set_field(value v, size_t index, value content);
void *native_of(value v);

value real(double number);
vector *new_vector(size_t length, value fill);
string *new_string(size_t length);

// Builds a list from its front. Zero is an empty one.
typedef struct {
  value head;
  pair *last;
} list_builder;
void push_back(list_builder *builder, value item);
value finish_list(list_builder *builder, value tail);

value list_of(const value *items, size_t count);
value dotted_list_of(const value *items, size_t count);
value append_two(value front, value back);
value find_entry(value key, value entries);  // assq

// The number of pairs in a chain, whose last cdr goes to `*tail`; or -1 if it is circular.
ptrdiff_t count_pairs(value list, value *tail);
ptrdiff_t list_length(value list);  // -1 if it is no list.
size_t as_list(value list);         // Its length.

value list_to_vector(value list);
value vector_to_list(value v);

bool is_eqv(value a, value b);
bool is_equal(value a, value b);
int compare_strings(value a, value b);

// symbols.c
value intern(const char *name, size_t length);
value symbol_named(const char *name);
value new_symbol(const char *name, size_t length);  // Not interned.
uint32_t hash_bytes(const void *bytes, size_t length);

// tables.c. The first makes a table whose keys are compared with eqv?.
value new_table(void);
value table_get(value table, value key);  // NOTHING if it is absent.
void table_set(value table, value key, value content);

// Zeroed memory and roots, which are never freed. Code is made of these.
void *permanent_bytes(size_t size);
slot *permanent_slot(value content);

#endif  // GYRE_EXAMPLES_SCHEME_VALUE_H_
