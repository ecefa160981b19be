// Code as a tree, its evaluation, primitives and errors.

#ifndef GYRE_EXAMPLES_SCHEME_EVAL_H_
#define GYRE_EXAMPLES_SCHEME_EVAL_H_

#include "examples/scheme/value.h"

typedef struct {
  const char *file;
  int line;
} location;

// Its roots keep a symbol that code has mentioned in the weak symbol table.
typedef struct global {
  slot *name, *variable, *syntax;
  char spelling[];
} global;

typedef enum {
  NODE_CONSTANT,
  NODE_LOCAL,
  NODE_GLOBAL,
  NODE_SET_LOCAL,
  NODE_SET_GLOBAL,
  NODE_DEFINE_GLOBAL,
  NODE_IF,
  NODE_OR,
  NODE_SEQUENCE,
  NODE_LAMBDA,
  NODE_LET,  // A call whose operator is a lambda that takes just these operands.
  NODE_CALL,
} node_kind;

// A frame is an array of slots: the enclosing frame, the parameters, and the body's definitions.
typedef struct node {
  node_kind kind;
  location where;
  const char *name;  // Of a variable or a lambda, for messages.
  union {
    slot *place;  // Of a constant or a global.
    struct {
      unsigned depth, index;
    } local;
    struct {
      unsigned required, frame_size;
      bool has_rest;
    } lambda;
  };
  size_t count;
  struct node *parts[];
} node;

value evaluate(const node *code, slot *frame);
value apply(value procedure, const value *args, size_t count);
#define CALL(procedure, ...) apply(procedure, COUNTED(__VA_ARGS__))
bool is_procedure(value v);
value as_procedure(value v);

// Analyses a form at the top level, and evaluates it.
value evaluate_form(value form);

typedef enum {
  RETURNS_VALUE,
  RETURNS_CALL,   // A procedure consed onto its arguments, to be called in tail position.
  BLAMES_CALLER,  // It is the body of a generated procedure, whose own line would help nobody.
} primitive_style;

typedef struct __attribute__((aligned(TAG_MASK + 1))) primitive {
  const char *name;  // One that starts with % is for derived forms, and is bound to no variable.
  size_t least, most;
  primitive_style style;
  value (*call)(const value *args, size_t count);
  const struct primitive *next;
} primitive;

extern const primitive *all_primitives;
value builtin(const char *name);

#define ANY SIZE_MAX
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

// Puts a static descriptor on a list before main starts.
#define ENLIST(type, list, id, ...)                                  \
  __attribute__((constructor)) static void JOIN(enlist_, id)(void) { \
    static type self = {__VA_ARGS__};                                \
    self.next = (list);                                              \
    (list) = &self;                                                  \
  }

// Defines a primitive. The body that follows sees `args` and `count`, which is within the bounds.
#define PRIMITIVE(name, least, most) STYLED_PRIMITIVE(name, least, most, RETURNS_VALUE)
#define STYLED_PRIMITIVE(name, least, most, style) \
  PRIMITIVE_(name, least, most, style, JOIN(primitive_, __COUNTER__))
#define PRIMITIVE_(name, least, most, style, id)                               \
  static value id(const value *args, size_t count);                            \
  ENLIST(primitive, all_primitives, id, name, least, most, style, id, nullptr) \
  static value id([[maybe_unused]] const value *args, [[maybe_unused]] size_t count)

// Defines the primitives PREFIX=SUFFIX, PREFIX<SUFFIX and so on, from a function like strcmp.
#define COMPARISONS(prefix, suffix, compare)   \
  COMPARISON_(prefix "=" suffix, compare, ==)  \
  COMPARISON_(prefix "<" suffix, compare, <)   \
  COMPARISON_(prefix ">" suffix, compare, >)   \
  COMPARISON_(prefix "<=" suffix, compare, <=) \
  COMPARISON_(prefix ">=" suffix, compare, >=)
#define COMPARISON_(name, compare, relation)                                                 \
  PRIMITIVE(name, 2, ANY) {                                                                  \
    bool holds = true;                                                                       \
    for (size_t i = 1; i < count; i++) holds &= (compare(args[i - 1], args[i]) relation(0)); \
    return boolean(holds);                                                                   \
  }

// What an error would be blamed on now.
typedef struct {
  const location *where;
  const char *who;
} activity;
extern activity running;

// Raises an error that the program may catch.
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char *format, ...);

// Reports an error, and returns to the top level with no handler called: there may be no room.
[[noreturn]] void abandon(const char *message);

// Calls `body` as the top level. Returns false if an error, which has been printed, ended it.
bool run_guarded(void (*body)(void *), void *argument);

extern uintptr_t stack_limit;

INLINE void check_stack(size_t bytes_wanted) {
  if ((uintptr_t)__builtin_frame_address(0) < stack_limit + bytes_wanted) {
    abandon("recursion is too deep");
  }
}

value values_of(const value *items, size_t count);
value values_to_list(value v);
[[noreturn]] void resume(value continuation, value result);
void leave_all_extents(void);

value new_parameter(value initial, value converter);
value parameter_value(value parameter);
value call_with_parameter(value parameter, value content, value thunk);

#endif  // GYRE_EXAMPLES_SCHEME_EVAL_H_
