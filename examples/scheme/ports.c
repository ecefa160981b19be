// Ports. A finalizer closes one that the program has dropped.

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

enum { INPUT, OUTPUT, ERRORS, STANDARD_PORTS };
enum { BYTE_ORDER_MARK = 0xfeff };

static slot current[STANDARD_PORTS];  // Parameters.

static int32_t decode(stream *input) {
  int first = getc(input->file);
  if (first == EOF && ferror(input->file)) {
    clearerr(input->file);
    fail("cannot read %s: %s", input->where.file, strerror(errno));
  }
  if (first == '\r' && !input->is_in_memory) {
    int next = getc(input->file);
    if (next != '\n') ungetc(next, input->file);
    return '\n';
  }
  if (first < 0x80) return first;
  char bytes[4] = {(char)first}, encoded[4];
  size_t size = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
  int32_t code = first & 0x7f >> size;
  for (size_t i = 1; i < size; i++) {
    bytes[i] = (char)getc(input->file);
    code = code << 6 | (bytes[i] & 0x3f);
  }
  if (!is_code_point(code) || encode_utf8(code, encoded) != size ||
      memcmp(bytes, encoded, size) != 0) {
    fail("the text is not UTF-8");
  }
  return code;
}

int32_t peek_character(stream *input) {
  if (input->has_lookahead) return input->lookahead;
  input->lookahead = decode(input);
  if (input->lookahead == BYTE_ORDER_MARK && !input->has_begun) input->lookahead = decode(input);
  input->has_lookahead = input->has_begun = true;
  return input->lookahead;
}

int32_t next_character(stream *input) {
  int32_t c = peek_character(input);
  input->has_lookahead = false;
  input->where.line += c == '\n';
  return c;
}

// Returns false if what was written could not be delivered.
static bool close_stream(stream *self) {
  FILE *file = self->file;
  self->file = nullptr;
  if (!file) return true;
  return (file == stdin || file == stdout || file == stderr ? fflush(file) : fclose(file)) == 0;
}

static void finalize_port([[maybe_unused]] void *port, void *data) {
  stream *self = data;
  if (!close_stream(self)) fprintf(stderr, "cannot write to a dropped port: %s\n", strerror(errno));
  free(self->text);
  free(self);
}

// The port comes before its file, so that running out of memory cannot leak a descriptor.
static value new_port(bool is_input, const char *name) {
  run_finalizers();
  object *port = use(new_object(KIND_PORT, nullptr, nullptr, 0));
  stream *self = malloc(sizeof *self);
  if (!self) out_of_memory();
  *self = (stream){.is_input = is_input, .where = {name, 1}};
  port->native = self;
  add_finalizer(port, finalize_port, self);
  return tagged(port, TAG_OBJECT);
}

// The collector does not know that descriptors are scarce: dead ports may hold them all.
static FILE *open_collecting(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (file || (errno != EMFILE && errno != ENFILE)) return file;
  collect_garbage();
  run_finalizers();
  return fopen(path, mode);
}

static const char *as_path(value name) {
  size_t size;
  const char *path = to_utf8(name, &size);
  if (strlen(path) != size) reject("file name", name);
  return path;
}

static value open_file(value name, bool is_input) {
  value port = new_port(is_input, "the file");
  stream *self = native_of(port);
  self->file = open_collecting(as_path(name), is_input ? "r" : "w");
  if (!self->file) {
    const char *reason = strerror(errno);
    fail("%s: cannot open %s: %s", running.who, describe(name), reason);
  }
  return port;
}

stream *standard_input(void) { return native_of(parameter_value(get(&current[INPUT]))); }

void load(const char *path) {
  value port = open_file(string_from(path), true);
  stream *source = native_of(port);
  source->where.file = strcpy(permanent_bytes(strlen(path) + 1), path);
  activity caller = running;
  for (value form; !is(form = read_source(source), END_OF_FILE);) evaluate_form(form);
  running = caller;
  close_stream(native_of(port));
}

void define_standard_ports(void) {
  FILE *files[] = {stdin, stdout, stderr};
  const char *names[] = {"current-input-port", "current-output-port", "current-error-port"};
  for (int i = 0; i < STANDARD_PORTS; i++) {
    value port = new_port(i == INPUT, "stdin");
    ((stream *)native_of(port))->file = files[i];
    set(&current[i], new_parameter(port, FALSE));
    set(global_of(symbol_named(names[i]))->variable, get(&current[i]));
  }
}

static stream *as_stream(value port) { return ((object *)as_kind(port, KIND_PORT))->native; }

// The port that args[index] gives, or else the current one. Finalizers run only when a primitive
// asks, so the stream is good until then, even if its port is already dead.
static stream *chosen(const value *args, size_t count, size_t index, int direction) {
  value port = index < count ? args[index] : parameter_value(get(&current[direction]));
  stream *self = as_stream(port);
  if (!self->file || self->is_input != (direction == INPUT)) {
    reject(direction == INPUT ? "open input port" : "open output port", port);
  }
  return self;
}

static value check_written(bool delivered) {
  if (!delivered) fail("%s: cannot write: %s", running.who, strerror(errno));
  return UNSPECIFIED;
}

static value output(const stream *to, value v, bool readably) {
  print(to->file, v, readably);
  return check_written(!ferror(to->file));
}

static value close_port(value port) { return check_written(close_stream(as_stream(port))); }

static value closing(value port, value result) {
  close_port(port);
  return result;
}

static value call_with_port(value port, value procedure) {
  return closing(port, CALL(procedure, port));
}

static value with_file(const value *args, int direction) {
  value port = open_file(args[0], direction == INPUT);
  return closing(port, call_with_parameter(get(&current[direction]), port, args[1]));
}

static value character_or_end(int32_t c) { return c == EOF ? END_OF_FILE : character(c); }

static value read_text(stream *input, size_t limit, int32_t terminator) {
  if (limit && peek_character(input) == EOF) return END_OF_FILE;
  list_builder text = {};
  for (int32_t c; limit-- && (c = next_character(input)) != EOF && c != terminator;) {
    push_back(&text, character(c));
  }
  return list_to_string(finish_list(&text, NIL));
}

static bool is_port_for(value v, bool input) {
  return is_kind(v, KIND_PORT) && as_stream(v)->is_input == input;
}

PRIMITIVE("open-input-file", 1, 1) { return open_file(args[0], true); }
PRIMITIVE("open-output-file", 1, 1) { return open_file(args[0], false); }
PRIMITIVE("close-port", 1, 1) { return close_port(args[0]); }
PRIMITIVE("close-input-port", 1, 1) { return close_port(args[0]); }
PRIMITIVE("close-output-port", 1, 1) { return close_port(args[0]); }
PRIMITIVE("call-with-port", 2, 2) { return call_with_port(args[0], args[1]); }
PRIMITIVE("with-input-from-file", 2, 2) { return with_file(args, INPUT); }
PRIMITIVE("with-output-to-file", 2, 2) { return with_file(args, OUTPUT); }
PRIMITIVE("call-with-input-file", 2, 2) {
  return call_with_port(open_file(args[0], true), args[1]);
}

PRIMITIVE("call-with-output-file", 2, 2) {
  return call_with_port(open_file(args[0], false), args[1]);
}

// As in Guile, a relative name starts from the file that has the call.
PRIMITIVE("load", 1, 1) {
  const char *name = as_path(args[0]), *caller = running.where->file;
  const char *slash = *name == '/' ? nullptr : strrchr(caller, '/');
  int directory_length = slash ? (int)(slash + 1 - caller) : 0;
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%.*s%s", directory_length, caller, name) >= PATH_MAX) {
    reject("file name", args[0]);
  }
  load(path);
  return UNSPECIFIED;
}

PRIMITIVE("file-exists?", 1, 1) { return boolean(access(as_path(args[0]), F_OK) == 0); }

PRIMITIVE("delete-file", 1, 1) {
  if (unlink(as_path(args[0]))) fail("delete-file: %s: %s", as_path(args[0]), strerror(errno));
  return UNSPECIFIED;
}

PRIMITIVE("open-input-string", 1, 1) {
  size_t size;
  const char *text = to_utf8(args[0], &size);
  value port = new_port(true, "the string");
  stream *self = native_of(port);
  self->is_in_memory = true;
  self->text = malloc(size + 1);
  if (self->text) self->file = fmemopen(memcpy(self->text, text, size), size, "r");
  if (!self->file) out_of_memory();
  return port;
}

PRIMITIVE("open-output-string", 0, 0) {
  value port = new_port(false, "the string");
  stream *self = native_of(port);
  self->is_in_memory = true;
  self->file = open_memstream(&self->text, &self->size);
  if (!self->file) out_of_memory();
  return port;
}

PRIMITIVE("get-output-string", 1, 1) {
  stream *self = as_stream(args[0]);
  if (self->is_input || !self->is_in_memory) reject("output string port", args[0]);
  if (self->file && fflush(self->file)) out_of_memory();
  return from_utf8(self->text, self->size);
}

PRIMITIVE("port?", 1, 1) { return boolean(is_kind(args[0], KIND_PORT)); }
PRIMITIVE("input-port?", 1, 1) { return boolean(is_port_for(args[0], true)); }
PRIMITIVE("output-port?", 1, 1) { return boolean(is_port_for(args[0], false)); }
PRIMITIVE("eof-object", 0, 0) { return END_OF_FILE; }
PRIMITIVE("eof-object?", 1, 1) { return boolean(is(args[0], END_OF_FILE)); }

#define INPUT_AT(index) chosen(args, count, index, INPUT)
#define OUTPUT_AT(index) chosen(args, count, index, OUTPUT)

PRIMITIVE("read", 0, 1) { return read_datum(INPUT_AT(0)); }
PRIMITIVE("read-char", 0, 1) { return character_or_end(next_character(INPUT_AT(0))); }
PRIMITIVE("peek-char", 0, 1) { return character_or_end(peek_character(INPUT_AT(0))); }
PRIMITIVE("read-line", 0, 1) { return read_text(INPUT_AT(0), SIZE_MAX, '\n'); }
PRIMITIVE("read-string", 1, 2) { return read_text(INPUT_AT(1), as_length(args[0]), EOF); }
PRIMITIVE("display", 1, 2) { return output(OUTPUT_AT(1), args[0], false); }
PRIMITIVE("write", 1, 2) { return output(OUTPUT_AT(1), args[0], true); }
PRIMITIVE("newline", 0, 1) { return output(OUTPUT_AT(0), character('\n'), false); }
PRIMITIVE("flush-output-port", 0, 1) { return check_written(fflush(OUTPUT_AT(0)->file) == 0); }

PRIMITIVE("write-char", 1, 2) {
  return output(OUTPUT_AT(1), character(as_character(args[0])), false);
}

PRIMITIVE("write-string", 1, 2) {
  return output(OUTPUT_AT(1), tagged(as_string(args[0]), TAG_STRING), false);
}
