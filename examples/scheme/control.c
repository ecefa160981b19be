// Errors, exception handlers, continuations, dynamic-wind and parameters. A continuation can only
// escape, so all that is dynamic is a chain of records on the C stack, where the collector finds
// it.

#include <setjmp.h>
#include <stdarg.h>

#include "examples/scheme/eval.h"
#include "examples/scheme/text.h"

typedef enum { WIND, PARAMETERS, ESCAPE, GUARD, HANDLER, HANDLING } extent_kind;

typedef struct extent {
  extent_kind kind;
  value content;  // By kind: the after thunk, an alist, the continuation or the handler.
  struct extent *outer;
  struct extent *handler;  // HANDLING hides this one, and all inside it, from a further raise.
  jmp_buf landing;         // For ESCAPE and GUARD, whose result then replaces `content`.
} extent;

enum { ERROR_MESSAGE, ERROR_IRRITANTS, ERROR_LINE };
enum { PARAMETER_VALUE, PARAMETER_CONVERTER };

static extent *innermost;
static jmp_buf top_level;

static value call_within(extent *inner, value procedure, const value *args, size_t count) {
  inner->outer = innermost;
  innermost = inner;
  value result = apply(procedure, args, count);
  innermost = inner->outer;
  return result;
}

static void unwind_to(const extent *target) {
  while (innermost != target) {
    extent *left = innermost;
    innermost = left->outer;
    if (left->kind == WIND) apply(left->content, nullptr, 0);
  }
}

void leave_all_extents(void) { unwind_to(nullptr); }

[[noreturn]] static void jump_to(extent *target, value result) {
  unwind_to(target);
  innermost = target->outer;
  target->content = result;
  longjmp(target->landing, 1);
}

// Returns false if the call was left by a jump to `inner`. The result is then in its content too.
static bool call_until_jump(extent *inner, value procedure, size_t count) {
  if (setjmp(inner->landing)) return false;
  inner->content = call_within(inner, procedure, &inner->content, count);
  return true;
}

bool run_guarded(void (*body)(void *), void *argument) {
  innermost = nullptr;
  if (setjmp(top_level)) return false;
  body(argument);
  return true;
}

static void start_report(location where) {
  fflush(stdout);
  fprintf(stderr, where.line ? "%s:%d: " : "%s: ", where.file, where.line);
}

void abandon(const char *message) {
  start_report(*running.where);
  fprintf(stderr, "%s\n", message);
  longjmp(top_level, 1);
}

void out_of_memory(void) { abandon("out of memory"); }

[[noreturn]] static void report_uncaught(value raised) {
  if (is_kind(raised, KIND_ERROR)) {
    start_report((location){native_of(raised), (int)integer_of(field(raised, ERROR_LINE))});
    value message = field(raised, ERROR_MESSAGE);
    fputs(tag_of(message) == TAG_STRING ? to_utf8(message, nullptr) : describe(message), stderr);
    value irritants = field(raised, ERROR_IRRITANTS);
    if (list_length(irritants) > 0) {
      FOR_EACH(rest, irritants) fprintf(stderr, " %s", describe(car(rest)));
    }
  } else {
    start_report(*running.where);
    fprintf(stderr, "uncaught exception: %s", describe(raised));
  }
  fputc('\n', stderr);
  longjmp(top_level, 1);
}

static value raise_value(value raised, bool continuable) {
  extent *found = innermost;
  for (; found && found->kind != GUARD && found->kind != HANDLER; found = found->outer) {
    if (found->kind == HANDLING) found = found->handler;
  }
  if (!found) report_uncaught(raised);
  if (found->kind == GUARD) jump_to(found, raised);
  extent handling = {HANDLING, .handler = found};
  value result = call_within(&handling, found->content, &raised, 1);
  if (continuable) return result;
  innermost = &handling;
  fail("an exception handler returned from %s", describe(raised));
}

[[noreturn]] static void raise_error(value message, value irritants) {
  location where = *running.where;
  raise_value(OBJECT(KIND_ERROR, where.file, message, irritants, integer(where.line)), false);
  unreachable();
}

void fail(const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  raise_error(string_from(message), NIL);
}

void reject(const char *expected, value got) {
  const char *article = strchr("aeiou", expected[0]) ? "an" : "a";
  fail("%s: expected %s %s, got %s", running.who, article, expected, describe(got));
}

static value error_field(value error, size_t index) {
  as_kind(error, KIND_ERROR);
  return field(error, index);
}

PRIMITIVE("error", 1, ANY) { raise_error(args[0], list_of(args + 1, count - 1)); }
PRIMITIVE("raise", 1, 1) { return raise_value(args[0], false); }
PRIMITIVE("raise-continuable", 1, 1) { return raise_value(args[0], true); }
PRIMITIVE("error-object?", 1, 1) { return boolean(is_kind(args[0], KIND_ERROR)); }
PRIMITIVE("error-object-message", 1, 1) { return error_field(args[0], ERROR_MESSAGE); }
PRIMITIVE("error-object-irritants", 1, 1) { return error_field(args[0], ERROR_IRRITANTS); }

PRIMITIVE("with-exception-handler", 2, 2) {
  return call_within(&(extent){HANDLER, .content = as_procedure(args[0])}, args[1], nullptr, 0);
}

// Takes the body, and the clauses as a procedure of what was raised.
STYLED_PRIMITIVE("%guard", 2, 2, RETURNS_CALL) {
  extent guard = {.kind = GUARD};
  bool returned = call_until_jump(&guard, args[0], 0);
  return LIST(returned ? builtin("values") : args[1], guard.content);
}

void resume(value continuation, value result) {
  for (extent *at = innermost; at; at = at->outer) {
    if (at->kind == ESCAPE && same(at->content, continuation)) jump_to(at, result);
  }
  fail("a continuation can only escape, and its call/cc has returned");
}

static value call_with_escape(value procedure) {
  extent escape = {ESCAPE, .content = new_object(KIND_CONTINUATION, nullptr, nullptr, 0)};
  activity caller = running;
  call_until_jump(&escape, procedure, 1);
  running = caller;
  return escape.content;
}

PRIMITIVE("call/cc", 1, 1) { return call_with_escape(args[0]); }
PRIMITIVE("call-with-current-continuation", 1, 1) { return call_with_escape(args[0]); }

PRIMITIVE("dynamic-wind", 3, 3) {
  apply(args[0], nullptr, 0);
  value result = call_within(&(extent){WIND, .content = args[2]}, args[1], nullptr, 0);
  apply(args[2], nullptr, 0);
  return result;
}

static value convert(value converter, value v) {
  return is_true(converter) ? CALL(converter, v) : v;
}

value new_parameter(value initial, value converter) {
  return OBJECT(KIND_PARAMETER, nullptr, convert(converter, initial), converter);
}

value parameter_value(value parameter) {
  for (const extent *at = innermost; at; at = at->outer) {
    value entry = at->kind == PARAMETERS ? find_entry(parameter, at->content) : FALSE;
    if (is_true(entry)) return cdr(entry);
  }
  return field(parameter, PARAMETER_VALUE);
}

value call_with_parameter(value parameter, value content, value thunk) {
  return CALL(builtin("%parameterize"), thunk, parameter, content);
}

PRIMITIVE("make-parameter", 1, 2) { return new_parameter(args[0], count > 1 ? args[1] : FALSE); }

// Takes the body, and then each parameter and its value.
PRIMITIVE("%parameterize", 1, ANY) {
  value entries = NIL;
  running.who = "parameterize";
  for (size_t i = 1; i + 1 < count; i += 2) {
    as_kind(args[i], KIND_PARAMETER);
    value content = convert(field(args[i], PARAMETER_CONVERTER), args[i + 1]);
    entries = cons(cons(args[i], content), entries);
  }
  return call_within(&(extent){PARAMETERS, .content = entries}, args[0], nullptr, 0);
}
