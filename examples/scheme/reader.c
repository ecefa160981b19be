// Turns text into data.

#include <ctype.h>
#include <stdlib.h>

#include "examples/scheme/text.h"

const character_name character_names[] = {
    {"alarm", 7}, {"backspace", 8}, {"delete", 127}, {"escape", 27}, {"newline", 10},
    {"null", 0},  {"return", 13},   {"space", 32},   {"tab", 9},     {nullptr, 0},
};

// Tokens that are no data.
#define CLOSE CONSTANT(16)
#define DOT CONSTANT(17)

// A table from each pair of the latest form of source code to the line of its car.
static slot source_lines;

typedef struct {
  stream *input;
  value lines;  // FALSE for plain data.
  int line;     // Where the latest item began.
} reader;

static value read_item(reader *self);

[[noreturn]] static void fail_at(const reader *self, int line, const char *problem,
                                 const char *detail) {
  static location where;
  where = (location){self->input->where.file, line};
  if (is_true(self->lines)) running.where = &where;
  fail("read: %s%s", problem, detail);
}

static value read_required(reader *self, const char *after) {
  int line = self->input->where.line;
  value item = read_item(self);
  if (is(item, CLOSE) || is(item, DOT) || is(item, END_OF_FILE)) {
    fail_at(self, line, "expected a datum after ", after);
  }
  return item;
}

static value read_list(reader *self) {
  int opened = self->line;
  list_builder items = {};
  value tail = NIL, item;
  while (!is(item = read_item(self), CLOSE)) {
    if (is(item, END_OF_FILE)) fail_at(self, opened, "this ( is never closed", "");
    if (is(item, DOT)) {
      int line = self->line;
      tail = read_required(self, ".");
      if (!items.last || !is(read_item(self), CLOSE)) fail_at(self, line, "misplaced .", "");
      break;
    }
    push_back(&items, item);
    if (is_true(self->lines)) {
      table_set(self->lines, tagged(items.last, TAG_PAIR), integer(self->line));
    }
  }
  self->line = opened;
  return finish_list(&items, tail);
}

static bool is_blank(int32_t c) { return c >= 0 && c < 128 && isspace(c); }

static bool is_delimiter(int32_t c) {
  return c == EOF || is_blank(c) || c == '(' || c == ')' || c == '"' || c == ';' || c == '\'';
}

static value read_word(reader *self, int32_t first) {
  list_builder word = {};
  push_back(&word, character(first));
  while (!is_delimiter(peek_character(self->input))) {
    push_back(&word, character(next_character(self->input)));
  }
  return list_to_string(finish_list(&word, NIL));
}

static int32_t parse_code_point(const reader *self, const char *digits) {
  char *end;
  long code = strtol(digits, &end, 16);
  if (!isxdigit((unsigned char)*digits) || *end || !is_code_point(code)) {
    fail_at(self, self->input->where.line, "unknown character: \\x", digits);
  }
  return (int32_t)code;
}

// Returns EOF for a line's continuation, which stands for nothing.
static int32_t read_escape(reader *self) {
  static const char letters[] = "abtnr\"\\|", meanings[] = "\a\b\t\n\r\"\\|";
  stream *input = self->input;
  int32_t c = next_character(input);
  const char *known = c > 0 && c < 128 ? strchr(letters, c) : nullptr;
  if (known) return meanings[known - letters];
  if (c == 'x') {
    char digits[10] = {};
    for (size_t i = 0; i + 1 < sizeof digits && (c = next_character(input)) != ';'; i++) {
      digits[i] = (char)(c > 0 && c < 128 && isxdigit(c) ? c : '?');
    }
    return parse_code_point(self, digits);
  }
  while (c == ' ' || c == '\t') c = next_character(input);
  if (c != '\n') fail_at(self, input->where.line, "unknown escape in a string", "");
  while ((c = peek_character(input)) == ' ' || c == '\t') next_character(input);
  return EOF;
}

static value read_quoted(reader *self, char quote) {
  list_builder text = {};
  for (int32_t c; (c = next_character(self->input)) != quote;) {
    if (c == EOF) fail_at(self, self->line, "nothing closes this ", (char[]){quote, 0});
    if (c == '\\') c = read_escape(self);
    if (c != EOF) push_back(&text, character(c));
  }
  return list_to_string(finish_list(&text, NIL));
}

static value read_character(reader *self) {
  int32_t first = next_character(self->input);
  if (first == EOF) fail_at(self, self->line, "expected a character after #\\", "");
  if (is_delimiter(first) || is_delimiter(peek_character(self->input))) return character(first);
  const char *name = to_utf8(read_word(self, first), nullptr);
  for (const character_name *known = character_names; known->name; known++) {
    if (!strcmp(name, known->name)) return character(known->code);
  }
  if (first != 'x') fail_at(self, self->line, "unknown character: #\\", name);
  return character(parse_code_point(self, name + 1));
}

static void skip_block_comment(reader *self) {
  for (int depth = 1; depth;) {
    int32_t c = next_character(self->input), next = peek_character(self->input);
    if (c == EOF) fail_at(self, self->line, "nothing closes this #|", "");
    int change = (c == '#' && next == '|') - (c == '|' && next == '#');
    if (change) next_character(self->input);
    depth += change;
  }
}

static void skip_line(stream *input) {
  for (int32_t c = 0; c != '\n' && c != EOF;) c = next_character(input);
}

static value read_atom(reader *self, int32_t first) {
  value word = read_word(self, first);
  size_t size;
  const char *text = to_utf8(word, &size);
  if (strlen(text) != size) fail_at(self, self->line, "a zero byte is not source text", "");
  if (!strcmp(text, ".")) return DOT;
  if (!strcmp(text, "#t") || !strcmp(text, "#true")) return TRUE;
  if (!strcmp(text, "#f") || !strcmp(text, "#false")) return FALSE;
  value number = parse_number(text, 10);
  if (is_true(number)) return number;
  if (first == '#' || strpbrk(text, "[]{}")) fail_at(self, self->line, "unknown syntax: ", text);
  return intern(text, size);
}

static bool skip_if_next(reader *self, int32_t c) {
  return peek_character(self->input) == c && next_character(self->input);
}

// Returns NOTHING after a comment.
static value read_after_hash(reader *self) {
  if (skip_if_next(self, '\\')) return read_character(self);
  if (skip_if_next(self, '(')) {
    value items = read_list(self);
    if (list_length(items) < 0) fail_at(self, self->line, "misplaced .", "");
    return list_to_vector(items);
  }
  if (skip_if_next(self, '|')) {
    skip_block_comment(self);
  } else if (skip_if_next(self, ';')) {
    read_required(self, "#;");
  } else if (self->line == 1 && skip_if_next(self, '!')) {
    skip_line(self->input);
  } else {
    return read_atom(self, '#');
  }
  return NOTHING;
}

static value read_abbreviation(reader *self, const char *name) {
  value datum = read_required(self, name);
  return LIST(symbol_named(name), datum);
}

static value read_item(reader *self) {
  check_stack(0);
  for (;;) {
    self->line = self->input->where.line;
    int32_t c = next_character(self->input);
    switch (c) {
      case EOF:
        return END_OF_FILE;
      case '(':
        return read_list(self);
      case ')':
        return CLOSE;
      case '"':
        return read_quoted(self, '"');
      case '|':
        return string_to_symbol(read_quoted(self, '|'));
      case '\'':
        return read_abbreviation(self, "quote");
      case '`':
        return read_abbreviation(self, "quasiquote");
      case ',':
        return read_abbreviation(self, skip_if_next(self, '@') ? "unquote-splicing" : "unquote");
      case ';':
        skip_line(self->input);
        break;
      case '#': {
        value item = read_after_hash(self);
        if (!is(item, NOTHING)) return item;
        break;
      }
      default:
        if (!is_blank(c)) return read_atom(self, c);
    }
  }
}

static value read_whole(reader *self) {
  value item = read_item(self);
  if (is(item, CLOSE)) fail_at(self, self->line, "this ) closes nothing", "");
  if (is(item, DOT)) fail_at(self, self->line, "misplaced .", "");
  return item;
}

value read_datum(stream *input) { return read_whole(&(reader){input, FALSE, 0}); }

value read_source(stream *input) {
  static location start;
  running = (activity){&input->where, "read"};
  reader self = {input, new_table(), 0};
  set(&source_lines, self.lines);
  value form = read_whole(&self);
  start = (location){input->where.file, self.line};
  running.where = &start;
  return form;
}

int line_of(value form) { return (int)integer_of(table_get(get(&source_lines), form)); }

void copy_line(value to, value from) { table_set(get(&source_lines), to, integer(line_of(from))); }
