// Arithmetic on exact integers of 62 bits and on doubles.

#include <math.h>

#include "examples/scheme/text.h"

static bool is_number(value v) { return is_integer(v) || tag_of(v) == TAG_REAL; }

// On every port, a long double holds both kinds exactly.
static long double as_number(value v) {
  return is_integer(v) ? (long double)integer_of(v) : *(double *)as_tagged(v, TAG_REAL, "number");
}

static double as_real(value v) {
  return is_integer(v) ? (double)integer_of(v) : *(double *)as_tagged(v, TAG_REAL, "number");
}

INLINE value checked(__int128 n) {
  if (n > MAX_INTEGER || n < -MAX_INTEGER - 1) fail("%s: integer overflow", running.who);
  return integer((int64_t)n);
}

INLINE bool both_exact(value a, value b) { return is_integer(a) && is_integer(b); }

#define ARITHMETIC(name, operator)                                                        \
  INLINE value name(value a, value b) {                                                   \
    if (both_exact(a, b)) return checked((__int128)integer_of(a) operator integer_of(b)); \
    double left = as_real(a);                                                             \
    return real(left operator as_real(b));                                                \
  }
ARITHMETIC(add, +)
ARITHMETIC(subtract, -)
ARITHMETIC(multiply, *)

static void check_divisor(int64_t divisor) {
  if (!divisor) fail("%s: division by zero", running.who);
}

// There are no fractions, so a quotient that is not whole is inexact.
static value divide(value a, value b) {
  if (is_integer(b)) check_divisor(integer_of(b));
  if (both_exact(a, b) && integer_of(a) % integer_of(b) == 0) {
    return checked(integer_of(a) / integer_of(b));
  }
  return real(as_real(a) / as_real(b));
}

INLINE value fold(value (*combine)(value, value), value unit, const value *args, size_t count) {
  if (count < 2) return count ? combine(unit, args[0]) : unit;
  value result = args[0];
  for (size_t i = 1; i < count; i++) result = combine(result, args[i]);
  return result;
}

static value negate(value v) { return multiply(integer(-1), v); }
static value magnitude(value v) { return signbit(as_real(v)) ? negate(v) : v; }

PRIMITIVE("+", 0, ANY) { return fold(add, integer(0), args, count); }
PRIMITIVE("*", 0, ANY) { return fold(multiply, integer(1), args, count); }
PRIMITIVE("/", 1, ANY) { return fold(divide, integer(1), args, count); }
PRIMITIVE("-", 1, ANY) { return count > 1 ? fold(subtract, NOTHING, args, count) : negate(*args); }
PRIMITIVE("abs", 1, 1) { return magnitude(args[0]); }
PRIMITIVE("square", 1, 1) { return multiply(args[0], args[0]); }

static double compare_inexact(value a, value b) {
  long double left = as_number(a), right = as_number(b);
  return left < right ? -1 : left > right ? 1 : left == right ? 0 : NAN;
}

INLINE double compare(value a, value b) {
  return both_exact(a, b) ? (double)(integer_of(a) - integer_of(b)) : compare_inexact(a, b);
}

COMPARISONS("", "", compare)

static value like(value a, value b, value result) {
  return both_exact(a, b) ? result : real(as_real(result));
}

static value lesser(value a, value b) { return like(a, b, compare(a, b) < 0 ? a : b); }
static value greater(value a, value b) { return like(a, b, compare(a, b) > 0 ? a : b); }
PRIMITIVE("min", 1, ANY) { return fold(lesser, args[0], args, count); }
PRIMITIVE("max", 1, ANY) { return fold(greater, args[0], args, count); }

static bool is_whole(value v) {
  return is_integer(v) || (is_number(v) && as_real(v) - floor(as_real(v)) == 0);
}

INLINE int64_t as_whole(value v) {
  if (is_integer(v)) return integer_of(v);
  if (!is_whole(v)) reject("integer", v);
  return integer_of(checked((__int128)fmax(-0x1p63, fmin(as_real(v), 0x1p63))));
}

typedef struct {
  value quotient, remainder;
} division;

INLINE division divide_whole(const value *args, bool floored) {
  int64_t a = as_whole(args[0]), b = as_whole(args[1]);
  check_divisor(b);
  bool adjust = floored && a % b && (a < 0) != (b < 0);
  return (division){like(args[0], args[1], checked(a / b - adjust)),
                    like(args[0], args[1], integer(a % b + (adjust ? b : 0)))};
}

static value both_results(division d) { return values_of(COUNTED(d.quotient, d.remainder)); }

PRIMITIVE("quotient", 2, 2) { return divide_whole(args, false).quotient; }
PRIMITIVE("remainder", 2, 2) { return divide_whole(args, false).remainder; }
PRIMITIVE("modulo", 2, 2) { return divide_whole(args, true).remainder; }
PRIMITIVE("truncate-quotient", 2, 2) { return divide_whole(args, false).quotient; }
PRIMITIVE("truncate-remainder", 2, 2) { return divide_whole(args, false).remainder; }
PRIMITIVE("floor-quotient", 2, 2) { return divide_whole(args, true).quotient; }
PRIMITIVE("floor-remainder", 2, 2) { return divide_whole(args, true).remainder; }
PRIMITIVE("truncate/", 2, 2) { return both_results(divide_whole(args, false)); }
PRIMITIVE("floor/", 2, 2) { return both_results(divide_whole(args, true)); }

static value common_divisor(value a, value b) {
  int64_t larger = as_whole(a);
  for (int64_t smaller = as_whole(b), rest; smaller; larger = smaller, smaller = rest) {
    rest = larger % smaller;
  }
  return like(a, b, magnitude(integer(larger)));
}

static value common_multiple(value a, value b) {
  value divisor = common_divisor(a, b);
  return as_whole(divisor) ? magnitude(multiply(divide(a, divisor), b)) : divisor;
}

PRIMITIVE("gcd", 0, ANY) { return fold(common_divisor, integer(0), args, count); }
PRIMITIVE("lcm", 0, ANY) { return fold(common_multiple, integer(1), args, count); }

// The result of a function that is complex for some real arguments.
static value real_result(double result, value argument) {
  if (isnan(result) && !isnan(as_real(argument))) {
    fail("%s: the result for %s is not a real number", running.who, describe(argument));
  }
  return real(result);
}

PRIMITIVE("expt", 2, 2) {
  if (!both_exact(args[0], args[1]) || integer_of(args[1]) < 0) {
    if (both_exact(args[0], args[1])) check_divisor(integer_of(args[0]));
    return real_result(pow(as_real(args[0]), as_real(args[1])), args[0]);
  }
  value result = integer(1), base = args[0];
  for (int64_t power = integer_of(args[1]); power; power /= 2) {
    if (power % 2) result = multiply(result, base);
    if (power > 1) base = multiply(base, base);
  }
  return result;
}

static int64_t integer_root(int64_t n) { return (int64_t)sqrtl((long double)n); }

PRIMITIVE("sqrt", 1, 1) {
  int64_t n = is_integer(args[0]) ? integer_of(args[0]) : -1, root = n < 0 ? 0 : integer_root(n);
  return root * root == n ? integer(root) : real_result(sqrt(as_real(args[0])), args[0]);
}

PRIMITIVE("exact-integer-sqrt", 1, 1) {
  int64_t n = as_integer(args[0]);
  if (n < 0) reject("natural number", args[0]);
  int64_t root = integer_root(n);
  return values_of(COUNTED(integer(root), integer(n - root * root)));
}

#define FUNCTION(name) \
  PRIMITIVE(#name, 1, 1) { return real_result(name(as_real(args[0])), args[0]); }
FUNCTION(exp)
FUNCTION(sin)
FUNCTION(cos)
FUNCTION(tan)
FUNCTION(asin)
FUNCTION(acos)

PRIMITIVE("atan", 1, 2) { return real(atan2(as_real(args[0]), count > 1 ? as_real(args[1]) : 1)); }

PRIMITIVE("log", 1, 2) {
  return real_result(log(as_real(args[0])) / (count > 1 ? log(as_real(args[1])) : 1), args[0]);
}

#define ROUNDING(name, function) \
  PRIMITIVE(name, 1, 1) { return is_integer(*args) ? *args : real(function(as_real(*args))); }
ROUNDING("floor", floor)
ROUNDING("ceiling", ceil)
ROUNDING("round", nearbyint)
ROUNDING("truncate", trunc)

PRIMITIVE("exact", 1, 1) { return integer(as_whole(args[0])); }
PRIMITIVE("inexact", 1, 1) { return real(as_real(args[0])); }
PRIMITIVE("inexact->exact", 1, 1) { return integer(as_whole(args[0])); }
PRIMITIVE("exact->inexact", 1, 1) { return real(as_real(args[0])); }

PRIMITIVE("number?", 1, 1) { return boolean(is_number(args[0])); }
PRIMITIVE("real?", 1, 1) { return boolean(is_number(args[0])); }
PRIMITIVE("rational?", 1, 1) { return boolean(is_number(args[0]) && isfinite(as_real(args[0]))); }
PRIMITIVE("integer?", 1, 1) { return boolean(is_whole(args[0])); }
PRIMITIVE("exact-integer?", 1, 1) { return boolean(is_integer(args[0])); }
PRIMITIVE("exact?", 1, 1) { return as_real(args[0]), boolean(is_integer(args[0])); }
PRIMITIVE("inexact?", 1, 1) { return as_real(args[0]), boolean(!is_integer(args[0])); }
PRIMITIVE("finite?", 1, 1) { return boolean(isfinite(as_real(args[0]))); }
PRIMITIVE("infinite?", 1, 1) { return boolean(isinf(as_real(args[0]))); }
PRIMITIVE("nan?", 1, 1) { return boolean(isnan(as_real(args[0]))); }
PRIMITIVE("zero?", 1, 1) { return boolean(as_real(args[0]) == 0); }
PRIMITIVE("positive?", 1, 1) { return boolean(as_real(args[0]) > 0); }
PRIMITIVE("negative?", 1, 1) { return boolean(as_real(args[0]) < 0); }
PRIMITIVE("odd?", 1, 1) { return boolean(as_whole(args[0]) % 2 != 0); }
PRIMITIVE("even?", 1, 1) { return boolean(as_whole(args[0]) % 2 == 0); }
