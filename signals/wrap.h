// WRAP(type, name, (type, parameter)...) replaces a function of libc's with one that calls it in a
// blocking region, where Gyre sends no signal.
//
// The region's own frames are not scanned, so the arguments stay in a struct above them, which
// keeps the objects among them alive and in place. The wrapper is weak, so that a program may have
// a function of the same name.

#ifndef GYRE_SIGNALS_WRAP_H_
#define GYRE_SIGNALS_WRAP_H_

#include "core/base/libc.h"
#include "signals/actions.h"

#define WRAP(type, name, ...) \
  DECLARE_LIBC(name);         \
  WRAP_CALL(type, name, LIBC(name), __VA_ARGS__)

#define WRAP_CALL(type, name, callee, ...)                                       \
  typedef struct {                                                               \
    MAP(PARAMETER, SEMICOLON, __VA_ARGS__);                                      \
  } name##_arguments;                                                            \
  static void *call_##name(void *arguments) {                                    \
    name##_arguments *self = arguments;                                          \
    return (void *)(intptr_t)callee(MAP(MEMBER, COMMA, __VA_ARGS__));            \
  }                                                                              \
  GYRE_API __attribute__((weak)) type name(MAP(PARAMETER, COMMA, __VA_ARGS__)) { \
    [[maybe_unused]] sigset_t filtered;                                          \
    name##_arguments arguments = {MAP(FILTERED, COMMA, __VA_ARGS__)};            \
    return (type)(intptr_t)gyre_call_blocking(call_##name, &arguments);          \
  }                                                                              \
  static_assert(1, "")

#define PARAMETER(type, name) type name
#define MEMBER(type, name) self->name

// Any argument as it is, but a set of signals without Gyre's.
#define FILTERED(type, name) \
  IF_MASK(name, gyre_filter_mask(IF_MASK(name, name, nullptr), &filtered), name)
#define IF_MASK(value, then, otherwise) _Generic(value, const sigset_t *: then, default: otherwise)

#define COMMA() ,
#define SEMICOLON() ;
#define MAP(...) MAP_FOR_COUNT(__VA_ARGS__, MAP7, MAP6, MAP5, MAP4, MAP3, MAP2, MAP1, )(__VA_ARGS__)
#define MAP_FOR_COUNT(each, between, a, b, c, d, e, f, g, chosen, ...) chosen
#define MAP1(each, between, pair) each pair
#define MAP2(each, between, pair, ...) each pair between() MAP1(each, between, __VA_ARGS__)
#define MAP3(each, between, pair, ...) each pair between() MAP2(each, between, __VA_ARGS__)
#define MAP4(each, between, pair, ...) each pair between() MAP3(each, between, __VA_ARGS__)
#define MAP5(each, between, pair, ...) each pair between() MAP4(each, between, __VA_ARGS__)
#define MAP6(each, between, pair, ...) each pair between() MAP5(each, between, __VA_ARGS__)
#define MAP7(each, between, pair, ...) each pair between() MAP6(each, between, __VA_ARGS__)

#endif  // GYRE_SIGNALS_WRAP_H_
