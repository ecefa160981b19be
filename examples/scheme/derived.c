// The forms that are rewritten into others. They insert keywords and primitives as values, and name
// their own variables by new symbols, so nothing that the program binds can disturb them.

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

#define FORM(name, ...) LIST(keyword(name), __VA_ARGS__)
#define FORM_STAR(name, ...) LIST_STAR(keyword(name), __VA_ARGS__)

static value temporary(void) { return new_symbol("temporary", strlen("temporary")); }
static value quoted(value datum) { return FORM("quote", datum); }
static value sequence(value forms) { return FORM_STAR("begin", forms); }
static value lambda(value formals, value body) { return FORM_STAR("lambda", formals, body); }
static value new_body(value forms) { return LIST(lambda(NIL, forms)); }

static value let_one(value name, value content, value form) {
  return LIST(FORM("lambda", LIST(name), form), content);
}

// Something made from each of the bindings, which are pairs of forms, on the line of the second.
static value column(value bindings, value (*select)(value)) {
  list_builder selected = {};
  FOR_EACH(rest, check_list(bindings, 0, ANY)) {
    push_back(&selected, select(check_list(car(rest), 2, 2)));
    copy_line(tagged(selected.last, TAG_PAIR), cdr(car(rest)));
  }
  return finish_list(&selected, NIL);
}

static value definition(value binding) { return FORM_STAR("define", binding); }

DERIVED_FORM("let", 2, ANY) {
  value name = car(operands);
  bool named = is_identifier(name);
  if (named) operands = check_list(cdr(operands), 2, ANY);
  value procedure = lambda(column(car(operands), car), cdr(operands));
  if (named) procedure = new_body(LIST(FORM("define", name, procedure), name));
  return cons(procedure, column(car(operands), cadr));
}

// Binds the first of the bindings with `single`, around the form `self` for the others.
static value nest(const char *self, const char *single, value operands) {
  value bindings = check_list(car(operands), 0, ANY);
  if (list_length(bindings) < 2) return FORM_STAR(single, operands);
  return FORM(single, LIST(car(bindings)), FORM_STAR(self, cdr(bindings), cdr(operands)));
}

DERIVED_FORM("let*", 2, ANY) { return nest("let*", "let", operands); }
DERIVED_FORM("let*-values", 2, ANY) { return nest("let*-values", "let-values", operands); }
DERIVED_FORM("letrec", 2, ANY) { return FORM_STAR("letrec*", operands); }

DERIVED_FORM("letrec*", 2, ANY) {
  return new_body(append_two(column(car(operands), definition), LIST(new_body(cdr(operands)))));
}

static value receive(value producer, value formals, value body) {
  return LIST(builtin("call-with-values"), producer, lambda(formals, body));
}

// The other producers become thunks outside the first binding, so that they do not see it.
DERIVED_FORM("let-values", 2, ANY) {
  value bindings = check_list(car(operands), 0, ANY), body = cdr(operands);
  if (is(bindings, NIL)) return new_body(body);
  list_builder thunks = {}, others = {};
  FOR_EACH(rest, cdr(bindings)) {
    value thunk = temporary(), entry = check_list(car(rest), 2, 2);
    push_back(&thunks, LIST(thunk, lambda(NIL, cdr(entry))));
    push_back(&others, LIST(car(entry), LIST(thunk)));
  }
  if (others.last) body = LIST(FORM_STAR("let*-values", finish_list(&others, NIL), body));
  value entry = check_list(car(bindings), 2, 2);
  return FORM("let", finish_list(&thunks, NIL), receive(lambda(NIL, cdr(entry)), car(entry), body));
}

DERIVED_FORM("define-values", 2, 2) {
  list_builder names = {}, definitions = {};
  value formals = car(operands), all = temporary();
  for (; is_pair(formals); formals = cdr(formals)) push_back(&names, car(formals));
  value flat = finish_list(&names, is(formals, NIL) ? NIL : LIST(formals));
  value gather = LIST(cons(builtin("vector"), flat));
  push_back(&definitions,
            FORM("define", all, receive(lambda(NIL, cdr(operands)), car(operands), gather)));
  int64_t index = 0;
  FOR_EACH(rest, flat) {
    value element = LIST(builtin("vector-ref"), all, integer(index++));
    push_back(&definitions, FORM("define", car(rest), element));
  }
  return sequence(finish_list(&definitions, NIL));
}

DERIVED_FORM("and", 0, ANY) {
  if (is(operands, NIL)) return TRUE;
  if (is(cdr(operands), NIL)) return FORM_STAR("or", operands);
  return FORM("if", car(operands), FORM_STAR("and", cdr(operands)), FALSE);
}

DERIVED_FORM("when", 2, ANY) { return FORM("if", car(operands), sequence(cdr(operands))); }

DERIVED_FORM("unless", 2, ANY) {
  return FORM("if", car(operands), UNSPECIFIED, sequence(cdr(operands)));
}

static bool has_arrow(value clause, const scope *within) {
  return list_length(clause) == 3 && is_word(cadr(clause), "=>", within);
}

static bool is_else(value clauses, const scope *within) {
  if (!is_word(car(check_list(car(clauses), 1, ANY)), "else", within)) return false;
  if (!is(cdr(clauses), NIL)) fail("%s: else must be the last clause", running.who);
  check_list(car(clauses), 2, ANY);
  return true;
}

static value expand_clauses(value clauses, value otherwise, const scope *within) {
  check_stack(0);
  if (is(clauses, NIL)) return otherwise;
  value clause = car(clauses);
  if (is_else(clauses, within)) return sequence(cdr(clause));
  value others = expand_clauses(cdr(clauses), otherwise, within);
  if (is(cdr(clause), NIL)) return FORM("or", car(clause), others);
  if (!has_arrow(clause, within)) {
    value operands = LIST(car(clause), sequence(cdr(clause)), others);
    copy_line(operands, clause);
    return FORM_STAR("if", operands);
  }
  value test = temporary();
  return let_one(test, car(clause), FORM("if", test, LIST(car(cddr(clause)), test), others));
}

DERIVED_FORM("cond", 1, ANY) { return expand_clauses(operands, UNSPECIFIED, within); }

DERIVED_FORM("case", 2, ANY) {
  value key = temporary();
  list_builder clauses = {};
  FOR_EACH(rest, cdr(operands)) {
    value clause = check_list(car(rest), 2, ANY), test = TRUE;
    if (!is_else(rest, within)) {
      test = LIST(builtin("memv"), key, quoted(check_list(car(clause), 0, ANY)));
    }
    value body = has_arrow(clause, within) ? LIST(LIST(car(cddr(clause)), key)) : cdr(clause);
    push_back(&clauses, cons(test, body));
  }
  return let_one(key, car(operands), FORM_STAR("cond", finish_list(&clauses, NIL)));
}

DERIVED_FORM("do", 2, ANY) {
  value loop = temporary(), ending = check_list(cadr(operands), 1, ANY);
  list_builder bindings = {}, steps = {};
  FOR_EACH(rest, check_list(car(operands), 0, ANY)) {
    value variable = check_list(car(rest), 2, 3);
    push_back(&bindings, LIST(car(variable), cadr(variable)));
    push_back(&steps, is_pair(cddr(variable)) ? car(cddr(variable)) : car(variable));
  }
  value again = append_two(cddr(operands), LIST(cons(loop, finish_list(&steps, NIL))));
  return FORM("let", loop, finish_list(&bindings, NIL),
              FORM("if", car(ending), sequence(cdr(ending)), sequence(again)));
}

static bool is_use_of(value form, const char *name, const scope *within) {
  return is_pair(form) && is_word(car(form), name, within) && list_length(form) == 2;
}

static value quasiquote(value form, int depth, const scope *within) {
  check_stack(0);
  if (tag_of(form) == TAG_VECTOR) {
    return LIST(builtin("list->vector"), quasiquote(vector_to_list(form), depth, within));
  }
  if (!is_pair(form)) return quoted(form);
  int rest_depth = depth + is_use_of(form, "quasiquote", within);
  if (is_use_of(form, "unquote", within)) {
    if (!depth) return cadr(form);
    rest_depth--;
  } else if (is_use_of(form, "unquote-splicing", within)) {
    if (!depth) bad_syntax(form);
    rest_depth--;
  }
  value rest = quasiquote(cdr(form), rest_depth, within);
  if (!depth && is_use_of(car(form), "unquote-splicing", within)) {
    return LIST(builtin("append"), cadr(car(form)), rest);
  }
  return LIST(builtin("cons"), quasiquote(car(form), depth, within), rest);
}

DERIVED_FORM("quasiquote", 1, 1) { return quasiquote(car(operands), 0, within); }

DERIVED_FORM("case-lambda", 0, ANY) {
  list_builder clauses = {};
  FOR_EACH(rest, operands) push_back(&clauses, FORM_STAR("lambda", car(rest)));
  return cons(builtin("%case-lambda"), finish_list(&clauses, NIL));
}

DERIVED_FORM("parameterize", 2, ANY) {
  list_builder flat = {};
  FOR_EACH(rest, check_list(car(operands), 0, ANY)) {
    FOR_EACH(part, check_list(car(rest), 2, 2)) push_back(&flat, car(part));
  }
  return LIST_STAR(builtin("%parameterize"), lambda(NIL, cdr(operands)), finish_list(&flat, NIL));
}

DERIVED_FORM("guard", 2, ANY) {
  value raised = car(check_list(car(operands), 1, ANY));
  value clauses = expand_clauses(cdr(car(operands)), LIST(builtin("raise"), raised), within);
  return LIST(builtin("%guard"), lambda(NIL, cdr(operands)), FORM("lambda", LIST(raised), clauses));
}

DERIVED_FORM("delay-force", 1, 1) {
  return LIST(builtin("%promise"), FALSE, lambda(NIL, operands));
}

DERIVED_FORM("delay", 1, 1) {
  return FORM("delay-force", LIST(builtin("%promise"), TRUE, car(operands)));
}

// (define-record-type name (constructor field...) predicate (field accessor [modifier])...)
DERIVED_FORM("define-record-type", 3, ANY) {
  value name = car(operands), constructor = check_list(cadr(operands), 1, ANY);
  value type = temporary(), record = temporary(), content = temporary();
  value fields = cdr(cddr(operands));
  list_builder forms = {}, initial = {};
  push_back(&forms, FORM("define", type, LIST(builtin("%record-type"), quoted(name))));
  push_back(&forms, FORM("define", name, type));
  push_back(&forms, FORM("define", LIST(car(cddr(operands)), record),
                         LIST(builtin("%record?"), type, record)));
  int64_t index = 0;
  FOR_EACH(rest, fields) {
    value spec = check_list(car(rest), 2, 3), at = integer(++index);
    bool given = is_true(CALL(builtin("memq"), car(spec), cdr(constructor)));
    push_back(&initial, given ? car(spec) : FALSE);
    push_back(&forms, FORM("define", LIST(cadr(spec), record),
                           LIST(builtin("%record-ref"), type, record, at)));
    if (is(cddr(spec), NIL)) continue;
    push_back(&forms, FORM("define", LIST(car(cddr(spec)), record, content),
                           LIST(builtin("%record-set!"), type, record, at, content)));
  }
  FOR_EACH(rest, cdr(constructor)) {
    if (!is_true(find_entry(car(rest), fields))) fail("%s is no field", describe(car(rest)));
  }
  value construct = LIST_STAR(builtin("%record"), type, finish_list(&initial, NIL));
  push_back(&forms, FORM("define", constructor, construct));
  return sequence(finish_list(&forms, NIL));
}

// All that there is is always bound, so this only refuses what it could not honour.
DERIVED_FORM("import", 1, ANY) {
  FOR_EACH(rest, operands) {
    const char *name = describe(car(rest));
    if (strstr(name, "(scheme ") == name) continue;
    if (strcmp(name, "(srfi 69)") != 0 && strcmp(name, "(ice-9 q)") != 0) {
      fail("import: %s is not supported", name);
    }
  }
  return UNSPECIFIED;
}
