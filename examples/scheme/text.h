// Reading, printing and ports. All text outside the heap is UTF-8.

#ifndef GYRE_EXAMPLES_SCHEME_TEXT_H_
#define GYRE_EXAMPLES_SCHEME_TEXT_H_

#include "examples/scheme/eval.h"

// The part of a port that is outside the heap, where stdio may keep pointers to it.
typedef struct {
  FILE *file;  // NULL once it is closed.
  bool is_input, is_in_memory, has_begun, has_lookahead;
  int32_t lookahead;
  location where;
  char *text;  // Of a string port.
  size_t size;
} stream;

// A code point, or EOF. Each of LF, CRLF and CR in a file reads as one newline, and a byte order
// mark at the start is skipped.
int32_t peek_character(stream *input);
int32_t next_character(stream *input);

void define_standard_ports(void);
stream *standard_input(void);

// Evaluates each form of a file.
void load(const char *path);

// Both return END_OF_FILE at the end. For the second, an error is blamed on the source's own line,
// and the lines of the form's parts are kept until the next call.
value read_datum(stream *input);
value read_source(stream *input);
int line_of(value form);  // 0 if it is not known.
void copy_line(value to, value from);

typedef struct {
  const char *name;
  uint32_t code;
} character_name;
extern const character_name character_names[];  // Ends with a NULL name.

void print(FILE *file, value v, bool readably);

// Like write, but short. The text lasts until the next call.
const char *describe(value v);

bool is_code_point(int64_t code);
size_t encode_utf8(uint32_t code, char bytes[4]);
const char *to_utf8(value text, size_t *size);
value from_utf8(const char *bytes, size_t size);
value string_from(const char *text);
value list_to_string(value characters);
value string_to_symbol(value text);

enum { NUMBER_TEXT_SIZE = 72 };
void format_number(value number, int radix, char text[NUMBER_TEXT_SIZE]);
value parse_number(const char *text, int radix);  // FALSE if it is none.

#endif  // GYRE_EXAMPLES_SCHEME_TEXT_H_
