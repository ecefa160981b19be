// Turns data into text.

#include <ctype.h>

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

typedef struct {
  FILE *file;
  bool readably;
  size_t budget;  // How many more values to print.
} printer;

static void print_value(printer *self, value v);

static void put_character(FILE *file, uint32_t code) {
  char bytes[4];
  fwrite(bytes, 1, encode_utf8(code, bytes), file);
}

static void print_quoted(FILE *file, const string *text, char quote) {
  fputc(quote, file);
  for (size_t i = 0; i < text->length; i++) {
    uint32_t c = text->characters[i];
    if (c == '\n' || c == '\t' || c == '\r') {
      fprintf(file, "\\%c", c == '\n' ? 'n' : c == '\t' ? 't' : 'r');
    } else if (c < ' ') {
      fprintf(file, "\\x%x;", c);
    } else {
      if (c == (uint32_t)quote || c == '\\') fputc('\\', file);
      put_character(file, c);
    }
  }
  fputc(quote, file);
}

static void print_character(const printer *self, uint32_t code) {
  if (self->readably) {
    fputs("#\\", self->file);
    const character_name *known = character_names;
    while (known->name && known->code != code) known++;
    if (known->name) return (void)fputs(known->name, self->file);
    if (code < ' ') return (void)fprintf(self->file, "x%x", code);
  }
  put_character(self->file, code);
}

static bool needs_bars(const symbol *named) {
  const char *name = named->name, *digits = name + strspn(name, "+-.");
  return !*name || *name == '#' || !strcmp(name, ".") || isdigit((unsigned char)*digits) ||
         strcspn(name, " \t\r\n()[]{}\"';`,|") != named->length;
}

static void print_symbol(const printer *self, const symbol *named) {
  if (self->readably && needs_bars(named)) {
    print_quoted(self->file, use(from_utf8(named->name, named->length)), '|');
  } else {
    fwrite(named->name, 1, named->length, self->file);
  }
}

static void print_list(printer *self, value list) {
  value tail;
  if (self->budget > MAX_LENGTH && count_pairs(list, &tail) < 0) {
    fail("%s: cannot print a circular list", running.who);
  }
  fputc('(', self->file);
  for (; is_pair(list) && self->budget; list = cdr(list)) {
    print_value(self, car(list));
    if (!is(cdr(list), NIL)) fputc(' ', self->file);
  }
  if (!is(list, NIL)) {
    if (!is_pair(list)) fputs(". ", self->file);
    print_value(self, list);
  }
  fputc(')', self->file);
}

static void print_object(printer *self, value v) {
  object_kind kind = *(object_kind *)use(v);
  if (kind == KIND_ALIAS) return print_value(self, field(v, 0));
  fprintf(self->file, "#<%s", kind_names[kind]);
  if (kind == KIND_RECORD || kind == KIND_RECORD_TYPE || kind == KIND_ERROR) {
    fputc(' ', self->file);
    print_value(self, field(kind == KIND_RECORD ? field(v, 0) : v, 0));
  }
  fputc('>', self->file);
}

static void print_value(printer *self, value v) {
  static const char *const constants[] = {"#f", "#t", "()", "#<unspecified>", "#<eof>"};
  FILE *file = self->file;
  if (!self->budget) return (void)fputs("...", file);
  if (--self->budget > MAX_LENGTH) check_stack(0);
  char number[NUMBER_TEXT_SIZE];
  switch (tag_of(v)) {
    case TAG_CONSTANT:
      return (void)fputs(constants[v.bits >> 4], file);
    case TAG_CHARACTER:
      return print_character(self, as_character(v));
    case TAG_SYMBOL:
      return print_symbol(self, use(v));
    case TAG_STRING: {
      const string *text = use(v);
      if (self->readably) return print_quoted(file, text, '"');
      for (size_t i = 0; i < text->length; i++) put_character(file, text->characters[i]);
      return;
    }
    case TAG_PAIR:
      return print_list(self, v);
    case TAG_VECTOR:
      fputc('#', file);
      return print_list(self, vector_to_list(v));
    case TAG_CLOSURE:
      return (void)fprintf(file, "#<procedure %s>", ((closure *)use(v))->lambda->name);
    case TAG_PRIMITIVE:
      return (void)fprintf(file, "#<procedure %s>", ((const primitive *)descriptor_of(v))->name);
    case TAG_KEYWORD:
      return (void)fputs(((const special_form *)descriptor_of(v))->name, file);
    case TAG_OBJECT:
      return print_object(self, v);
    default:
      format_number(v, 10, number);
      fputs(number, file);
  }
}

void print(FILE *file, value v, bool readably) {
  print_value(&(printer){file, readably, SIZE_MAX}, v);
}

const char *describe(value v) {
  enum { MAX_VALUES = 32 };
  static char text[200];
  static FILE *file;
  if (!file) file = fmemopen(text, sizeof text - 1, "w");
  if (!file || fseek(file, 0, SEEK_SET)) out_of_memory();
  print_value(&(printer){file, true, MAX_VALUES}, v);
  fputc(0, file);
  fflush(file);
  return text;
}
