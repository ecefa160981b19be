// What the analyser, the derived forms and syntax-rules share.

#ifndef GYRE_EXAMPLES_SCHEME_SYNTAX_H_
#define GYRE_EXAMPLES_SCHEME_SYNTAX_H_

#include "examples/scheme/eval.h"

// A frame as the analyser sees it. NULL is the top level.
typedef struct scope {
  const struct scope *outer;
  value names;  // An alist from identifiers to indices in the frame, or to macros.
  unsigned frame_size;
} scope;

// What an identifier refers to. For a local, `meaning` is its index or its macro; for a global, its
// macro, its keyword or NOTHING.
typedef struct {
  const scope *home;
  global *global;
  value meaning;
} binding;

// An identifier is a symbol or an alias. A macro inserts each of its own identifiers as a new
// alias, which means what the identifier meant where the macro was defined, unless the expansion
// binds it.
bool is_identifier(value v);
value new_alias(value identifier, const scope *home);
value strip_aliases(value form);
const char *name_of(value identifier);
global *global_of(value identifier);
binding resolve(value identifier, const scope *within);
bool same_binding(binding a, binding b);

// Whether `form` is an identifier that means the global `name`, such as else.
bool is_word(value form, const char *name, const scope *within);

// A special form has one of the two functions, which gets what follows the keyword.
typedef struct __attribute__((aligned(TAG_MASK + 1))) special_form {
  const char *name;
  size_t least, most;
  node *(*analyse)(value operands, const scope *within);
  value (*expand)(value operands, const scope *within);
  const struct special_form *next;
} special_form;

extern const special_form *all_special_forms;

#define CORE_FORM(name, least, most) \
  SPECIAL_FORM_(node *, analyse, name, least, most, JOIN(form_, __COUNTER__))
#define DERIVED_FORM(name, least, most) \
  SPECIAL_FORM_(value, expand, name, least, most, JOIN(form_, __COUNTER__))
#define SPECIAL_FORM_(result, member, name, least, most, id)                     \
  static result id(value operands, const scope *within);                         \
  ENLIST(special_form, all_special_forms, id, name, least, most, .member = (id)) \
  static result id([[maybe_unused]] value operands, [[maybe_unused]] const scope *within)

// A form's keyword as a value, which no variable of the program can shadow.
value keyword(const char *name);

[[noreturn]] void bad_syntax(value form);

// Returns `form` if it is a list whose length is within the bounds.
value check_list(value form, size_t least, size_t most);

value new_macro(value specification, const scope *home);
value expand_macro(value macro, value form, const scope *within);

// Binds the keywords and the primitives.
void define_builtins(void);

#endif  // GYRE_EXAMPLES_SCHEME_SYNTAX_H_
