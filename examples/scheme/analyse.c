// Turns a form into a tree in which each variable is an address. The core forms are here.

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

static location here;  // Of the form being analysed.
static const char anonymous[] = "lambda";

static node *analyse(value form, const scope *within);

static node *new_node(node_kind kind, size_t count) {
  node *made = permanent_bytes(sizeof(node) + count * sizeof(node *));
  made->kind = kind;
  made->where = here;
  made->count = count;
  return made;
}

static node *constant(value content) {
  node *made = new_node(NODE_CONSTANT, 0);
  made->place = permanent_slot(content);
  return made;
}

// Moves to the line of a pair's car, if the reader made the pair. Returns the line before.
static int move_to(value form) {
  int before = here.line, line = line_of(form);
  if (line) here.line = line;
  return before;
}

static node *analyse_first(value forms, const scope *within) {
  int line = move_to(forms);
  node *made = analyse(car(forms), within);
  here.line = line;
  return made;
}

static node *analyse_each(node_kind kind, value forms, const scope *within) {
  node *made = new_node(kind, as_list(forms)), **part = made->parts;
  FOR_EACH(rest, forms) *part++ = analyse_first(rest, within);
  return made;
}

// A reference if `content` is NULL, and otherwise an assignment.
static node *access_variable(value identifier, node *content, const scope *within) {
  binding found = resolve(identifier, within);
  if (!is_integer(found.meaning) && !is(found.meaning, NOTHING)) {
    fail("%s is syntax, not a variable", name_of(identifier));
  }
  node *made;
  if (found.global) {
    made = new_node(content ? NODE_SET_GLOBAL : NODE_GLOBAL, content != nullptr);
    made->place = found.global->variable;
  } else {
    made = new_node(content ? NODE_SET_LOCAL : NODE_LOCAL, content != nullptr);
    made->local.index = integer_of(found.meaning);
    for (; within && within != found.home; within = within->outer) made->local.depth++;
  }
  if (content) made->parts[0] = content;
  made->name = name_of(identifier);
  return made;
}

// Expands macros and derived forms at the head of `*form`. Returns the core form that is left, if
// any.
static const special_form *expand(value *form, const scope *within) {
  enum { MAX_EXPANSIONS = 100000 };
  for (int i = 0; i < MAX_EXPANSIONS; i++) {
    if (!is_pair(*form)) return nullptr;
    move_to(*form);
    value head = car(*form), meaning = is_identifier(head) ? resolve(head, within).meaning : head;
    if (tag_of(meaning) == TAG_KEYWORD) {
      const special_form *special = descriptor_of(meaning);
      if (is_identifier(head)) running.who = special->name;
      check_list(*form, special->least + 1, special->most == ANY ? ANY : special->most + 1);
      if (special->analyse) return special;
      *form = special->expand(cdr(*form), within);
    } else if (!is(meaning, NOTHING) && is_kind(meaning, KIND_MACRO)) {
      running.who = name_of(head);
      *form = expand_macro(meaning, *form, within);
    } else {
      return nullptr;
    }
  }
  fail("%s: the expansion does not end", running.who);
}

static node *analyse(value form, const scope *within) {
  check_stack(0);
  const special_form *core = expand(&form, within);
  if (core) return core->analyse(cdr(form), within);
  if (is_identifier(form)) return access_variable(form, nullptr, within);
  if (!is_pair(form) && !is(form, NIL)) return constant(strip_aliases(form));
  running.who = "procedure call";
  node *call = analyse_each(NODE_CALL, check_list(form, 1, ANY), within);
  const node *callee = call->parts[0];
  if (callee->kind == NODE_LAMBDA && !callee->lambda.has_rest &&
      callee->lambda.required == call->count - 1) {
    call->kind = NODE_LET;
  }
  return call;
}

static value check_identifier(value form) {
  if (!is_identifier(form)) bad_syntax(form);
  return form;
}

static void bind(scope *inner, value identifier, value meaning) {
  inner->names = cons(cons(check_identifier(identifier), meaning), inner->names);
}

static void add_variable(scope *inner, value identifier) {
  bind(inner, identifier, integer(inner->frame_size++));
}

static void add_parameter(scope *inner, value identifier) {
  if (is_true(find_entry(identifier, inner->names))) {
    fail("%s is bound twice", name_of(identifier));
  }
  add_variable(inner, identifier);
}

// Takes the operands of a define, and returns (name expression).
static value plain_definition(value operands) {
  value target = car(operands);
  if (!is_pair(target)) {
    if (list_length(operands) != 2) bad_syntax(cons(keyword("define"), operands));
    return cons(check_identifier(target), cdr(operands));
  }
  value lambda = LIST_STAR(keyword("lambda"), cdr(target), cdr(operands));
  return LIST(check_identifier(car(target)), lambda);
}

static node *analyse_definition(value definition, const scope *within) {
  node *content = analyse_first(cdr(definition), within);
  if (content->name == anonymous) content->name = name_of(car(definition));
  return access_variable(car(definition), content, within);
}

// Binds a body's definitions, and adds (line defines? . form) to `steps` for each form to evaluate.
static void scan_body(value forms, scope *inner, list_builder *steps) {
  check_stack(0);
  FOR_EACH(rest, forms) {
    int line = move_to(rest);
    value form = car(rest);
    const special_form *core = expand(&form, inner);
    const char *name = core ? core->name : "";
    if (!strcmp(name, "begin")) {
      scan_body(cdr(form), inner, steps);
    } else if (!strcmp(name, "define-syntax")) {
      bind(inner, cadr(form), new_macro(car(cddr(form)), inner));
    } else if (!strcmp(name, "define")) {
      value definition = plain_definition(cdr(form));
      add_variable(inner, car(definition));
      push_back(steps, LIST_STAR(integer(here.line), TRUE, definition));
    } else {
      push_back(steps, LIST_STAR(integer(here.line), FALSE, form));
    }
    here.line = line;
  }
}

// Completes a lambda whose parameters are in `inner`.
static node *analyse_body(node *lambda, value forms, scope *inner) {
  list_builder builder = {};
  scan_body(forms, inner, &builder);
  value steps = finish_list(&builder, NIL);
  if (is(steps, NIL)) fail("a body has no expression");
  node *body = new_node(NODE_SEQUENCE, as_list(steps)), **part = body->parts;
  FOR_EACH(rest, steps) {
    value step = car(rest);
    here.line = (int)integer_of(car(step));
    *part++ = (is_true(cadr(step)) ? analyse_definition : analyse)(cddr(step), inner);
  }
  here = lambda->where;
  lambda->name = anonymous;
  lambda->parts[0] = body->count == 1 ? body->parts[0] : body;
  lambda->lambda.frame_size = inner->frame_size;
  return lambda;
}

CORE_FORM("lambda", 2, ANY) {
  scope inner = {within, NIL, 1};
  node *lambda = new_node(NODE_LAMBDA, 1);
  value formals = car(operands);
  for (; is_pair(formals); formals = cdr(formals)) add_parameter(&inner, car(formals));
  lambda->lambda.required = inner.frame_size - 1;
  lambda->lambda.has_rest = !is(formals, NIL);
  if (lambda->lambda.has_rest) add_parameter(&inner, formals);
  return analyse_body(lambda, cdr(operands), &inner);
}

static node *analyse_with_macros(value operands, const scope *within, bool recursive) {
  scope inner = {within, NIL, 1};
  FOR_EACH(rest, check_list(car(operands), 0, ANY)) {
    value entry = check_list(car(rest), 2, 2);
    bind(&inner, car(entry), new_macro(cadr(entry), recursive ? &inner : within));
  }
  node *let = new_node(NODE_LET, 1);
  let->parts[0] = analyse_body(new_node(NODE_LAMBDA, 1), cdr(operands), &inner);
  return let;
}

CORE_FORM("let-syntax", 2, ANY) { return analyse_with_macros(operands, within, false); }
CORE_FORM("letrec-syntax", 2, ANY) { return analyse_with_macros(operands, within, true); }

// scan_body takes the definitions that are in their place, so these two see only global ones.
static global *defined_global(value identifier, const scope *within) {
  if (within) fail("%s: a definition cannot be an expression", running.who);
  return global_of(check_identifier(identifier));
}

CORE_FORM("define", 2, ANY) {
  value definition = plain_definition(operands);
  set(defined_global(car(definition), within)->syntax, NOTHING);
  node *made = analyse_definition(definition, within);
  made->kind = NODE_DEFINE_GLOBAL;
  return made;
}

CORE_FORM("define-syntax", 2, 2) {
  global *defined = defined_global(car(operands), within);
  set(defined->syntax, new_macro(cadr(operands), within));
  return constant(UNSPECIFIED);
}

CORE_FORM("set!", 2, 2) {
  value target = check_identifier(car(operands));
  return access_variable(target, analyse_first(cdr(operands), within), within);
}

CORE_FORM("quote", 1, 1) { return constant(strip_aliases(car(operands))); }

CORE_FORM("if", 2, 3) {
  if (is(cddr(operands), NIL)) operands = append_two(operands, LIST(UNSPECIFIED));
  return analyse_each(NODE_IF, operands, within);
}

CORE_FORM("or", 0, ANY) {
  return is(operands, NIL) ? constant(FALSE) : analyse_each(NODE_OR, operands, within);
}

CORE_FORM("begin", 0, ANY) {
  if (is(operands, NIL)) return constant(UNSPECIFIED);
  if (is(cdr(operands), NIL)) return analyse_first(operands, within);
  return analyse_each(NODE_SEQUENCE, operands, within);
}

value evaluate_form(value form) {
  activity caller = running;
  here = *running.where;
  running.where = &here;
  const node *code = analyse(form, nullptr);
  running.where = &code->where;
  value result = evaluate(code, nullptr);
  running = caller;
  return result;
}

// There is one environment.
PRIMITIVE("eval", 1, 2) { return evaluate_form(args[0]); }
PRIMITIVE("interaction-environment", 0, 0) { return UNSPECIFIED; }
