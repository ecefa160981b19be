// GoogleTest cases whose bodies are optimised C. Each runs in a process of its own, once for each
// of its plans, so it starts with an empty heap and may call gyre_configure.

#ifndef GYRE_TESTS_API_CASES_H_
#define GYRE_TESTS_API_CASES_H_

#include <gyre/gyre.h>

GYRE_BEGIN_DECLARATIONS

enum {
  INHERITED_PLAN = 1 << GYRE_PLAN_DEFAULT,  // The environment's, or else the default.
  CONCURRENT = 1 << GYRE_PLAN_CONCURRENT,
  GENERATIONAL = 1 << GYRE_PLAN_GENERATIONAL,
  CONSERVATIVE = 1 << GYRE_PLAN_CONSERVATIVE,
  MOVING_PLANS = CONCURRENT | GENERATIONAL,
  ALL_PLANS = MOVING_PLANS | CONSERVATIVE,
  VERIFIED = 1 << 8,  // GYRE_VERIFY=1, whose poison shows an object that was wrongly freed.
  STRESSED = 1 << 9,  // GYRE_STRESS=1
};

enum { SECONDS_UNTIL_HUNG = 240 };

typedef struct {
  const char *suite, *name, *file;
  int line;
  void (*body)(void);
  unsigned settings;
  int signal;           // That kills the process, or 0 if the body returns.
  const char *pattern;  // That its standard error must match.
} test_case;

void register_case(const test_case *description);
__attribute__((noreturn)) void fail_case(const char *file, int line, const char *format, ...);
__attribute__((noreturn)) void skip_case(void);

GYRE_END_DECLARATIONS

// It must return, and print nothing: a warning is a failure.
#define CASE(suite, name, settings) FATAL_CASE(suite, name, settings, 0, "^$")

#define FATAL_CASE(suite, name, settings, signal, pattern)                              \
  static void suite##_##name(void);                                                     \
  __attribute__((constructor)) static void register_##suite##_##name(void) {            \
    static const test_case description = {#suite,         #name,    __FILE__, __LINE__, \
                                          suite##_##name, settings, signal,   pattern}; \
    register_case(&description);                                                        \
  }                                                                                     \
  static void suite##_##name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail_case(__FILE__, __LINE__, "%s", #condition))

#define CHECK_THAT(left, relation, right)                                                   \
  do {                                                                                      \
    long left_value = (long)(left), right_value = (long)(right);                            \
    if (!(left_value relation right_value)) {                                               \
      fail_case(__FILE__, __LINE__, "%s %s %s, with %ld and %ld", #left, #relation, #right, \
                left_value, right_value);                                                   \
    }                                                                                       \
  } while (0)

#define CHECK_EQUAL(left, right) CHECK_THAT(left, ==, right)

#endif  // GYRE_TESTS_API_CASES_H_
