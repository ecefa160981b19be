// Numbers as text.

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "examples/scheme/text.h"

static const char digit_names[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static void format_integer(int64_t n, int radix, char *text) {
  if (n < 0) *text++ = '-';
  size_t length = 1;
  for (int64_t rest = n / radix; rest; rest /= radix) length++;
  text[length] = 0;
  for (; length; n /= radix) text[--length] = digit_names[labs(n % radix)];
}

// With the fewest digits that read back as the same number.
static void format_real(double number, char text[NUMBER_TEXT_SIZE]) {
  if (!isfinite(number)) {
    snprintf(text, NUMBER_TEXT_SIZE, isnan(number) ? "+nan.0" : number < 0 ? "-inf.0" : "+inf.0");
    return;
  }
  int decimals = 0;
  do {
    snprintf(text, NUMBER_TEXT_SIZE, "%.*e", decimals, number);
  } while (strtod(text, nullptr) != number && ++decimals < 17);
  char *mark = strchr(text, 'e');
  int exponent = (int)strtol(mark + 1, nullptr, 10), places = decimals - exponent;
  if (exponent >= -7 && exponent < 21) {
    snprintf(text, NUMBER_TEXT_SIZE, "%.*f", places < 1 ? 1 : places, number);
  } else {
    format_integer(exponent, 10, mark + 1);
  }
}

void format_number(value number, int radix, char text[NUMBER_TEXT_SIZE]) {
  if (is_integer(number)) return format_integer(integer_of(number), radix, text);
  if (radix != 10) reject("exact integer", number);
  format_real(*(double *)as_tagged(number, TAG_REAL, "number"), text);
}

static size_t count_digits(const char *text, int radix) {
  size_t count = 0;
  while (memchr(digit_names, tolower((unsigned char)text[count]), radix)) count++;
  return count;
}

value parse_number(const char *text, int radix) {
  static const char prefixes[] = "bodx";
  static const int radices[] = {2, 8, 10, 16};
  const char *prefix = *text == '#' && text[1] ? strchr(prefixes, text[1] | 0x20) : nullptr;
  if (prefix) radix = radices[prefix - prefixes], text += 2;
  const char *body = text + (*text == '+' || *text == '-');
  if (body > text && !strcmp(body, "inf.0")) return real(*text == '-' ? -INFINITY : INFINITY);
  if (body > text && !strcmp(body, "nan.0")) return real(NAN);
  const char *end = body + count_digits(body, radix);
  if (end > body && !*end) {
    long long n = strtoll(text, nullptr, radix);
    if (n > MAX_INTEGER || n < -MAX_INTEGER - 1) fail("integer overflow: %s", text);
    return integer(n);
  }
  if (end > body && *end == '/' && end[1] && !end[1 + count_digits(end + 1, radix)]) {
    fail("fractions are not supported: %s", text);
  }
  if (radix != 10 || body[strspn(body, "0123456789.eE+-")]) return FALSE;
  char *parsed;
  double number = strtod(text, &parsed);
  return parsed == text || *parsed ? FALSE : real(number);
}

static int as_radix(const value *args, size_t count) {
  int64_t radix = count > 1 ? as_integer(args[1]) : 10;
  if (radix < 2 || radix > 36) reject("radix", args[1]);
  return (int)radix;
}

PRIMITIVE("number->string", 1, 2) {
  char text[NUMBER_TEXT_SIZE];
  format_number(args[0], as_radix(args, count), text);
  return string_from(text);
}

PRIMITIVE("string->number", 1, 2) {
  size_t size;
  const char *text = to_utf8(args[0], &size);
  return strlen(text) == size ? parse_number(text, as_radix(args, count)) : FALSE;
}
