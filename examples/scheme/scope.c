// Identifiers, and what they refer to.

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

const special_form *all_special_forms;

bool is_identifier(value v) { return tag_of(v) == TAG_SYMBOL || is_kind(v, KIND_ALIAS); }
value new_alias(value identifier, const scope *home) {
  return OBJECT(KIND_ALIAS, home, identifier);
}

static bool has_alias(value form) {
  check_stack(0);
  if (tag_of(form) == TAG_VECTOR) form = vector_to_list(form);
  value tail;
  if (count_pairs(form, &tail) < 0) fail("code cannot be circular");
  FOR_EACH(rest, form) {
    if (has_alias(car(rest))) return true;
  }
  return tag_of(tail) == TAG_VECTOR ? has_alias(tail) : is_kind(tail, KIND_ALIAS);
}

value strip_aliases(value form) {
  if (!has_alias(form)) return form;
  if (tag_of(form) == TAG_VECTOR) return list_to_vector(strip_aliases(vector_to_list(form)));
  if (!is_pair(form)) return strip_aliases(field(form, 0));
  list_builder copy = {};
  for (; is_pair(form); form = cdr(form)) push_back(&copy, strip_aliases(car(form)));
  return finish_list(&copy, strip_aliases(form));
}

global *global_of(value identifier) {
  value name = strip_aliases(identifier);
  symbol *owner = as_symbol(name);
  if (!owner->global) {
    global *made = permanent_bytes(sizeof *made + owner->length + 1);
    *made = (global){permanent_slot(name), permanent_slot(NOTHING), permanent_slot(NOTHING)};
    memcpy(made->spelling, owner->name, owner->length);
    owner->global = made;
  }
  return owner->global;
}

const char *name_of(value identifier) { return global_of(identifier)->spelling; }

binding resolve(value identifier, const scope *within) {
  for (const scope *at = within; at; at = at->outer) {
    value entry = find_entry(identifier, at->names);
    if (is_true(entry)) return (binding){at, nullptr, cdr(entry)};
  }
  if (is_kind(identifier, KIND_ALIAS)) return resolve(field(identifier, 0), native_of(identifier));
  global *found = global_of(identifier);
  return (binding){nullptr, found, get(found->syntax)};
}

bool same_binding(binding a, binding b) {
  return a.home == b.home && a.global == b.global && same(a.meaning, b.meaning);
}

bool is_word(value form, const char *name, const scope *within) {
  return is_identifier(form) && !strcmp(name_of(form), name) && resolve(form, within).global;
}

value keyword(const char *name) {
  const special_form *found = all_special_forms;
  while (strcmp(found->name, name) != 0) found = found->next;
  return tagged(found, TAG_KEYWORD);
}

void bad_syntax(value form) { fail("%s: bad syntax: %s", running.who, describe(form)); }

value check_list(value form, size_t least, size_t most) {
  ptrdiff_t length = list_length(form);
  if (length < (ptrdiff_t)least || (size_t)length > most) bad_syntax(form);
  return form;
}

void define_builtins(void) {
  for (const special_form *form = all_special_forms; form; form = form->next) {
    set(global_of(symbol_named(form->name))->syntax, tagged(form, TAG_KEYWORD));
  }
  for (const primitive *each = all_primitives; each; each = each->next) {
    if (each->name[0] == '%') continue;
    set(global_of(symbol_named(each->name))->variable, tagged(each, TAG_PRIMITIVE));
  }
}
