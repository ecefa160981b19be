// The evaluator. A call in tail position is one more turn of its loop.

#include "examples/scheme/eval.h"

#include "examples/scheme/text.h"

const primitive *all_primitives;
activity running;
uintptr_t stack_limit;

// Most frames are small, and a constant layout makes their allocation inline.
typedef struct {
  slot slots[2];
} tiny_frame;
LAYOUT(tiny_frame, slots);

typedef struct {
  slot slots[4];
} small_frame;
LAYOUT(small_frame, slots);

INLINE slot *new_frame(const node *lambda, value outer) {
  size_t size = lambda->lambda.frame_size;
  slot *frame = size <= 2   ? NEW(tiny_frame)->slots
                : size <= 4 ? NEW(small_frame)->slots
                            : new_slots(size);
  set(&frame[0], outer);
  return frame;
}

INLINE slot *local_slot(const node *variable, slot *frame) {
  for (unsigned depth = variable->local.depth; depth; depth--) frame = use(get(&frame[0]));
  return &frame[variable->local.index];
}

[[noreturn]] static void fail_unbound(const node *variable) {
  running.where = &variable->where;
  if (variable->kind == NODE_LOCAL) fail("%s is used before its definition", variable->name);
  fail("unbound variable: %s", variable->name);
}

// Evaluates a leaf with no call. The value is only recorded: it may never be dereferenced.
INLINE value operand(const node *code, slot *frame) {
  if (code->kind > NODE_GLOBAL) return evaluate(code, frame);
  value result = get(code->kind == NODE_LOCAL ? local_slot(code, frame) : code->place);
  if (is(result, NOTHING)) fail_unbound(code);
  return result;
}

[[noreturn]] static void fail_arity(const char *name, size_t least, size_t most, size_t count) {
  size_t bound = count < least ? least : most;
  const char *qualifier = least == most ? "" : count < least ? "at least " : "at most ";
  fail("%s: expected %s%zu argument%s, got %zu", name, qualifier, bound, bound == 1 ? "" : "s",
       count);
}

static bool accepts(const node *lambda, size_t count) {
  size_t required = lambda->lambda.required;
  return lambda->lambda.has_rest ? count >= required : count == required;
}

// Either a body to evaluate in a frame, or, if that is NULL, a result.
typedef struct {
  const node *body;
  value frame_or_result;
} step;

static step enter_closure(const closure *callee, const value *args, size_t count) {
  const node *lambda = callee->lambda;
  size_t required = lambda->lambda.required;
  if (!accepts(lambda, count)) {
    fail_arity(lambda->name, required, lambda->lambda.has_rest ? ANY : required, count);
  }
  slot *frame = new_frame(lambda, get(&callee->frame));
  for (size_t i = 0; i < required && i < count; i++) set(&frame[1 + i], args[i]);
  if (lambda->lambda.has_rest) {
    set(&frame[1 + required], list_of(args + required, count - required));
  }
  return (step){lambda->parts[0], tagged(frame, TAG_OBJECT)};
}

INLINE value call_primitive(const primitive *callee, const value *args, size_t count) {
  if (count < callee->least || count > callee->most) {
    fail_arity(callee->name, callee->least, callee->most, count);
  }
  running.who = callee->name;
  return callee->call(args, count);
}

static step enter(value callee, const value *args, size_t count);

static step enter_list(value call) {
  size_t count = as_list(cdr(call));
  check_stack(count * sizeof(value));
  value args[count + 1], rest = cdr(call);
  for (size_t i = 0; i < count; i++, rest = cdr(rest)) args[i] = car(rest);
  return enter(car(call), args, count);
}

static step enter(value callee, const value *args, size_t count) {
  if (tag_of(callee) == TAG_CLOSURE) return enter_closure(use(callee), args, count);
  if (tag_of(callee) == TAG_PRIMITIVE) {
    const primitive *descriptor = descriptor_of(callee);
    value result = call_primitive(descriptor, args, count);
    return descriptor->style == RETURNS_CALL ? enter_list(result) : (step){nullptr, result};
  }
  if (is_kind(callee, KIND_CONTINUATION)) resume(callee, values_of(args, count));
  if (is_kind(callee, KIND_PARAMETER)) {
    if (count) fail_arity("parameter", 0, 0, count);
    return (step){nullptr, parameter_value(callee)};
  }
  if (!is_kind(callee, KIND_CASE_LAMBDA)) fail("not a procedure: %s", describe(callee));
  FOR_EACH(rest, field(callee, 0)) {
    const closure *clause = use(car(rest));
    if (accepts(clause->lambda, count)) return enter_closure(clause, args, count);
  }
  fail("case-lambda: no clause takes %zu arguments", count);
}

// Apart from `evaluate`, so that the array is gone before the callee's body runs.
static __attribute__((noinline)) step enter_call(value callee, const node *call, slot *frame) {
  size_t count = call->count - 1;
  check_stack(count * sizeof(value));
  value args[count + 1];
  for (size_t i = 0; i < count; i++) args[i] = operand(call->parts[1 + i], frame);
  if (tag_of(callee) != TAG_PRIMITIVE ||
      ((const primitive *)descriptor_of(callee))->style != BLAMES_CALLER) {
    running.where = &call->where;
  }
  return enter(callee, args, count);
}

INLINE slot *bind_operands(const node *lambda, value outer, const node *call, slot *frame) {
  slot *inner = new_frame(lambda, outer);
  for (size_t i = 1; i < call->count; i++) set(&inner[i], operand(call->parts[i], frame));
  return inner;
}

static value new_closure(const node *lambda, slot *frame) {
  closure *made = NEW(closure);
  made->lambda = lambda;
  set(&made->frame, tagged(frame, TAG_OBJECT));
  return tagged(made, TAG_CLOSURE);
}

static value assign(const node *code, slot *frame) {
  value content = operand(code->parts[0], frame);
  if (code->kind == NODE_SET_GLOBAL && is(get(code->place), NOTHING)) fail_unbound(code);
  set(code->kind == NODE_SET_LOCAL ? local_slot(code, frame) : code->place, content);
  return UNSPECIFIED;
}

enum { MAX_QUICK_OPERANDS = 3 };

value evaluate(const node *code, slot *frame) {
  check_stack(0);
  for (;;) {
    switch (code->kind) {
      case NODE_CONSTANT:
      case NODE_LOCAL:
      case NODE_GLOBAL:
        return operand(code, frame);
      case NODE_SET_LOCAL:
      case NODE_SET_GLOBAL:
      case NODE_DEFINE_GLOBAL:
        return assign(code, frame);
      case NODE_LAMBDA:
        return new_closure(code, frame);
      case NODE_IF:
        code = is_true(operand(code->parts[0], frame)) ? code->parts[1] : code->parts[2];
        break;
      case NODE_OR:
      case NODE_SEQUENCE:
        for (size_t i = 0; i + 1 < code->count; i++) {
          value result = operand(code->parts[i], frame);
          if (code->kind == NODE_OR && is_true(result)) return result;
        }
        code = code->parts[code->count - 1];
        break;
      case NODE_LET:
        frame = bind_operands(code->parts[0], tagged(frame, TAG_OBJECT), code, frame);
        code = code->parts[0]->parts[0];
        break;
      case NODE_CALL: {
        value callee = operand(code->parts[0], frame);
        size_t count = code->count - 1;
        if (tag_of(callee) == TAG_CLOSURE) {
          const closure *target = use(callee);
          const node *lambda = target->lambda;
          if (count == lambda->lambda.required && !lambda->lambda.has_rest) {
            frame = bind_operands(lambda, get(&target->frame), code, frame);
            running.where = &code->where;
            code = lambda->parts[0];
            break;
          }
        } else if (tag_of(callee) == TAG_PRIMITIVE && count <= MAX_QUICK_OPERANDS) {
          const primitive *target = descriptor_of(callee);
          if (target->style != RETURNS_CALL) {
            value args[MAX_QUICK_OPERANDS];
            for (size_t i = 0; i < count; i++) args[i] = operand(code->parts[1 + i], frame);
            if (target->style != BLAMES_CALLER) running.where = &code->where;
            return call_primitive(target, args, count);
          }
        }
        step next = enter_call(callee, code, frame);
        if (!next.body) return next.frame_or_result;
        code = next.body;
        frame = use(next.frame_or_result);
        break;
      }
    }
  }
}

value apply(value procedure, const value *args, size_t count) {
  check_stack(0);
  activity caller = running;
  step next = enter(procedure, args, count);
  value result = next.body ? evaluate(next.body, use(next.frame_or_result)) : next.frame_or_result;
  running = caller;
  return result;
}

bool is_procedure(value v) {
  return tag_of(v) == TAG_CLOSURE || tag_of(v) == TAG_PRIMITIVE || is_kind(v, KIND_CONTINUATION) ||
         is_kind(v, KIND_PARAMETER) || is_kind(v, KIND_CASE_LAMBDA);
}

value as_procedure(value v) {
  if (!is_procedure(v)) reject("procedure", v);
  return v;
}

value builtin(const char *name) {
  const primitive *found = all_primitives;
  while (strcmp(found->name, name) != 0) found = found->next;
  return tagged(found, TAG_PRIMITIVE);
}

value values_of(const value *items, size_t count) {
  return count == 1 ? items[0] : OBJECT(KIND_VALUES, nullptr, list_of(items, count));
}

value values_to_list(value v) { return is_kind(v, KIND_VALUES) ? field(v, 0) : LIST(v); }

PRIMITIVE("procedure?", 1, 1) { return boolean(is_procedure(args[0])); }
PRIMITIVE("values", 0, ANY) { return values_of(args, count); }
PRIMITIVE("%case-lambda", 0, ANY) {
  return OBJECT(KIND_CASE_LAMBDA, nullptr, list_of(args, count));
}
STYLED_PRIMITIVE("apply", 2, ANY, RETURNS_CALL) { return dotted_list_of(args, count); }

STYLED_PRIMITIVE("call-with-values", 2, 2, RETURNS_CALL) {
  return cons(args[1], values_to_list(apply(args[0], nullptr, 0)));
}
