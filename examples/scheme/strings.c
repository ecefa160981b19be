// Characters and strings. A string holds no references, so it is plain memory to libc.

#include <wctype.h>

#include "examples/scheme/text.h"

static value wrap(const string *text) { return tagged(text, TAG_STRING); }

bool is_code_point(int64_t code) {
  return code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

size_t encode_utf8(uint32_t code, char bytes[4]) {
  size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = size - 1; i; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3f));
  bytes[0] = (char)(size == 1 ? code : 0xf00 >> size | code);
  return size;
}

const char *to_utf8(value text, size_t *size) {
  const string *from = as_string(text);
  char *bytes = new_bytes(4 * from->length + 1), *end = bytes;
  for (size_t i = 0; i < from->length; i++) end += encode_utf8(from->characters[i], end);
  if (size) *size = end - bytes;
  return bytes;
}

static bool continues(char byte) { return (byte & 0xc0) == 0x80; }

value from_utf8(const char *bytes, size_t size) {
  size_t length = 0;
  for (size_t i = 0; i < size; i++) length += !i || !continues(bytes[i]);
  string *made = new_string(length);
  for (size_t i = 0, at = 0; i < length; i++) {
    uint32_t code = (uint8_t)bytes[at++];
    if (code >= 0x80) code &= code >= 0xf0 ? 0x07 : code >= 0xe0 ? 0x0f : 0x1f;
    while (at < size && continues(bytes[at])) code = code << 6 | (bytes[at++] & 0x3f);
    made->characters[i] = is_code_point(code) ? code : 0xfffd;
  }
  return wrap(made);
}

value string_from(const char *text) { return from_utf8(text, strlen(text)); }

value list_to_string(value characters) {
  string *made = new_string(as_list(characters));
  uint32_t *next = made->characters;
  FOR_EACH(rest, characters) *next++ = as_character(car(rest));
  return wrap(made);
}

static void copy(string *to, size_t at, const string *from, range part) {
  memmove(to->characters + at, from->characters + part.start, part.count * sizeof(uint32_t));
}

static value substring(const value *args, size_t count) {
  const string *from = as_string(args[0]);
  range part = as_range(args, count, 1, from->length);
  string *to = new_string(part.count);
  copy(to, 0, from, part);
  return wrap(to);
}

static void fill(string *to, range part, uint32_t code) {
  for (size_t i = 0; i < part.count; i++) to->characters[part.start + i] = code;
}

static value change_case(value text, wint_t (*change)(wint_t)) {
  string *made = use(substring(&text, 1));
  for (size_t i = 0; i < made->length; i++) made->characters[i] = change(made->characters[i]);
  return wrap(made);
}

static value to_list(const value *args, size_t count) {
  const string *from = as_string(args[0]);
  range part = as_range(args, count, 1, from->length);
  value list = NIL;
  while (part.count--) list = cons(character(from->characters[part.start + part.count]), list);
  return list;
}

static uint32_t *element(const value *args) {
  string *text = as_string(args[0]);
  return &text->characters[as_index(args[1], text->length)];
}

PRIMITIVE("string?", 1, 1) { return boolean(tag_of(args[0]) == TAG_STRING); }
PRIMITIVE("string", 0, ANY) { return list_to_string(list_of(args, count)); }
PRIMITIVE("string-length", 1, 1) { return integer((int64_t)as_string(args[0])->length); }
PRIMITIVE("string-ref", 2, 2) { return character(*element(args)); }
PRIMITIVE("substring", 2, 3) { return substring(args, count); }
PRIMITIVE("string-copy", 1, 3) { return substring(args, count); }
PRIMITIVE("string-upcase", 1, 1) { return change_case(args[0], towupper); }
PRIMITIVE("string-downcase", 1, 1) { return change_case(args[0], towlower); }
PRIMITIVE("string->list", 1, 3) { return to_list(args, count); }
PRIMITIVE("list->string", 1, 1) { return list_to_string(args[0]); }
PRIMITIVE("string->vector", 1, 3) { return list_to_vector(to_list(args, count)); }
PRIMITIVE("vector->string", 1, 1) { return list_to_string(vector_to_list(args[0])); }

PRIMITIVE("string-set!", 3, 3) {
  *element(args) = as_character(args[2]);
  return UNSPECIFIED;
}

PRIMITIVE("make-string", 1, 2) {
  string *made = new_string(as_length(args[0]));
  fill(made, (range){0, made->length}, count > 1 ? as_character(args[1]) : ' ');
  return wrap(made);
}

PRIMITIVE("string-fill!", 2, 4) {
  string *to = as_string(args[0]);
  fill(to, as_range(args, count, 2, to->length), as_character(args[1]));
  return UNSPECIFIED;
}

PRIMITIVE("string-copy!", 3, 5) {
  string *to = as_string(args[0]), *from = as_string(args[2]);
  range part = as_range(args, count, 3, from->length);
  copy(to, as_destination(args[1], part.count, to->length), from, part);
  return UNSPECIFIED;
}

PRIMITIVE("string-append", 0, ANY) {
  size_t length = 0;
  for (size_t i = 0; i < count; i++) length += as_string(args[i])->length;
  string *to = new_string(length);
  for (size_t i = 0, at = 0; i < count; i++) {
    const string *from = as_string(args[i]);
    copy(to, at, from, (range){0, from->length});
    at += from->length;
  }
  return wrap(to);
}

static int compare_folded(value a, value b) {
  return compare_strings(change_case(a, towlower), change_case(b, towlower));
}

static int compare_characters(value a, value b) {
  return (int)as_character(a) - (int)as_character(b);
}

COMPARISONS("string", "?", compare_strings)
COMPARISONS("string-ci", "?", compare_folded)
COMPARISONS("char", "?", compare_characters)

PRIMITIVE("char?", 1, 1) { return boolean(tag_of(args[0]) == TAG_CHARACTER); }
PRIMITIVE("char->integer", 1, 1) { return integer(as_character(args[0])); }
PRIMITIVE("char-upcase", 1, 1) { return character(towupper(as_character(args[0]))); }
PRIMITIVE("char-downcase", 1, 1) { return character(towlower(as_character(args[0]))); }
PRIMITIVE("char-alphabetic?", 1, 1) { return boolean(iswalpha(as_character(args[0]))); }
PRIMITIVE("char-numeric?", 1, 1) { return boolean(iswdigit(as_character(args[0]))); }
PRIMITIVE("char-whitespace?", 1, 1) { return boolean(iswspace(as_character(args[0]))); }
PRIMITIVE("char-upper-case?", 1, 1) { return boolean(iswupper(as_character(args[0]))); }
PRIMITIVE("char-lower-case?", 1, 1) { return boolean(iswlower(as_character(args[0]))); }

PRIMITIVE("digit-value", 1, 1) {
  uint32_t code = as_character(args[0]);
  return iswdigit(code) ? integer(code - '0') : FALSE;
}

PRIMITIVE("integer->char", 1, 1) {
  if (!is_code_point(as_integer(args[0]))) reject("code point", args[0]);
  return character((uint32_t)integer_of(args[0]));
}
