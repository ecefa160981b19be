// syntax-rules.

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

enum { MACRO_ELLIPSIS, MACRO_LITERALS, MACRO_RULES };

// Matches are an alist of (variable depth . form). At a depth above 0, the form is a list of those
// one level down.
typedef struct {
  value macro;
  const scope *used_in;
  value aliases;  // An alist of those made for this expansion.
  bool escaped;   // Inside (... template).
} expansion;

value new_macro(value specification, const scope *home) {
  if (!is_word(car(check_list(specification, 2, ANY)), "syntax-rules", home)) {
    bad_syntax(specification);
  }
  value rest = cdr(specification), ellipsis = symbol_named("...");
  if (is_identifier(car(rest))) {
    ellipsis = strip_aliases(car(rest));
    rest = check_list(cdr(rest), 1, ANY);
  }
  FOR_EACH(rules, cdr(rest)) {
    if (!is_pair(car(check_list(car(rules), 2, 2)))) bad_syntax(car(rules));
  }
  return OBJECT(KIND_MACRO, home, ellipsis, check_list(car(rest), 0, ANY), cdr(rest));
}

static bool is_literal(const expansion *self, value identifier) {
  FOR_EACH(rest, field(self->macro, MACRO_LITERALS)) {
    if (same(car(rest), identifier)) return true;
  }
  return false;
}

static bool starts_with_ellipsis(const expansion *self, value forms) {
  return !self->escaped && is_pair(forms) && is_identifier(car(forms)) &&
         same(strip_aliases(car(forms)), field(self->macro, MACRO_ELLIPSIS)) &&
         !is_literal(self, car(forms));
}

// Adds (identifier . depth) to `found` for each identifier in a pattern or a template.
static value identifiers_in(const expansion *self, value form, int64_t depth, value found) {
  check_stack(0);
  if (tag_of(form) == TAG_VECTOR) form = vector_to_list(form);
  for (; is_pair(form); form = cdr(form)) {
    if (starts_with_ellipsis(self, form)) continue;
    int64_t inner = depth;
    for (value rest = cdr(form); starts_with_ellipsis(self, rest); rest = cdr(rest)) inner++;
    found = identifiers_in(self, car(form), inner, found);
  }
  return is_identifier(form) ? cons(cons(form, integer(depth)), found) : found;
}

static bool match(const expansion *self, value pattern, value form, value *matches);

// Matches (item ... . after).
static bool match_repeated(const expansion *self, value pattern, value form, value *matches) {
  value tail, after = cddr(pattern);
  ptrdiff_t repeats = count_pairs(form, &tail) - count_pairs(after, &tail);
  if (repeats < 0) return false;
  value rounds = NIL;  // The last comes first.
  for (; repeats; repeats--, form = cdr(form)) {
    value round = NIL;
    if (!match(self, car(pattern), car(form), &round)) return false;
    rounds = cons(round, rounds);
  }
  FOR_EACH(rest, identifiers_in(self, car(pattern), 1, NIL)) {
    value variable = car(car(rest)), forms = NIL;
    if (is_literal(self, variable) || !strcmp(name_of(variable), "_")) continue;
    FOR_EACH(round, rounds) forms = cons(cddr(find_entry(variable, car(round))), forms);
    *matches = cons(LIST_STAR(variable, cdr(car(rest)), forms), *matches);
  }
  return match(self, after, form, matches);
}

static bool match(const expansion *self, value pattern, value form, value *matches) {
  check_stack(0);
  if (is_identifier(pattern)) {
    if (is_literal(self, pattern)) {
      return is_identifier(form) &&
             same_binding(resolve(form, self->used_in), resolve(pattern, native_of(self->macro)));
    }
    if (strcmp(name_of(pattern), "_") != 0) {
      *matches = cons(LIST_STAR(pattern, integer(0), form), *matches);
    }
    return true;
  }
  if (tag_of(pattern) == TAG_VECTOR && tag_of(form) == TAG_VECTOR) {
    return match(self, vector_to_list(pattern), vector_to_list(form), matches);
  }
  if (!is_pair(pattern)) return is_equal(pattern, form);
  if (starts_with_ellipsis(self, cdr(pattern))) return match_repeated(self, pattern, form, matches);
  return is_pair(form) && match(self, car(pattern), car(form), matches) &&
         match(self, cdr(pattern), cdr(form), matches);
}

static value instantiate(expansion *self, value template, value matches);

// Adds to `out` what a template that is followed by this many ellipses stands for.
static void repeat(expansion *self, value template, int64_t ellipses, value matches,
                   list_builder *out) {
  if (!ellipses) {
    push_back(out, instantiate(self, template, matches));
    return;
  }
  value cursors = NIL;  // Matches one level down, each with the forms that it has left.
  FOR_EACH(rest, identifiers_in(self, template, 0, NIL)) {
    value entry = find_entry(car(car(rest)), matches);
    if (!is_true(entry) || integer_of(cadr(entry)) <= integer_of(cdr(car(rest)))) continue;
    if (is_pair(cursors) && list_length(cddr(entry)) != list_length(cddr(car(cursors)))) {
      fail("%s: the lists under one ellipsis differ in length", running.who);
    }
    value lower = integer(integer_of(cadr(entry)) - 1);
    cursors = cons(LIST_STAR(car(entry), lower, cddr(entry)), cursors);
  }
  if (is(cursors, NIL)) fail("%s: nothing repeats in %s", running.who, describe(template));
  while (is_pair(cddr(car(cursors)))) {
    value round = matches;
    FOR_EACH(rest, cursors) {
      value cursor = car(rest), forms = cddr(cursor);
      round = cons(LIST_STAR(car(cursor), cadr(cursor), car(forms)), round);
      set(&as_pair(cdr(cursor))->cdr, cdr(forms));
    }
    repeat(self, template, ellipses - 1, round, out);
  }
}

static value instantiate_identifier(expansion *self, value identifier, value matches) {
  value entry = find_entry(identifier, matches);
  if (is_true(entry)) {
    if (integer_of(cadr(entry))) fail("%s: %s needs an ellipsis", running.who, name_of(identifier));
    return cddr(entry);
  }
  entry = find_entry(identifier, self->aliases);
  if (!is_true(entry)) {
    entry = cons(identifier, new_alias(identifier, native_of(self->macro)));
    self->aliases = cons(entry, self->aliases);
  }
  return cdr(entry);
}

static value instantiate(expansion *self, value template, value matches) {
  check_stack(0);
  if (is_identifier(template)) return instantiate_identifier(self, template, matches);
  if (tag_of(template) == TAG_VECTOR) {
    return list_to_vector(instantiate(self, vector_to_list(template), matches));
  }
  if (!is_pair(template)) return template;
  if (starts_with_ellipsis(self, template)) {
    self->escaped = true;
    value form = instantiate(self, cadr(check_list(template, 2, 2)), matches);
    self->escaped = false;
    return form;
  }
  list_builder out = {};
  while (is_pair(template)) {
    value item = car(template);
    int64_t ellipses = 0;
    for (template = cdr(template); starts_with_ellipsis(self, template); template = cdr(template)) {
      ellipses++;
    }
    repeat(self, item, ellipses, matches, &out);
  }
  return finish_list(&out, instantiate(self, template, matches));
}

value expand_macro(value macro, value form, const scope *within) {
  expansion self = {macro, within, NIL, false};
  FOR_EACH(rules, field(macro, MACRO_RULES)) {
    value rule = car(rules), matches = NIL;
    if (match(&self, cdr(car(rule)), cdr(form), &matches)) {
      return instantiate(&self, cadr(rule), matches);
    }
  }
  bad_syntax(form);
}
