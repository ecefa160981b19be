// The command line and the prompt.

#include <locale.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "examples/scheme/syntax.h"
#include "examples/scheme/text.h"

enum { MIB = 1 << 20, EXIT_USAGE = 2 };

// For what runs between two checks of the stack: libc, the collector and its signal handlers.
enum { STACK_RESERVE = MIB / 2 };

static const char usage[] =
    "usage: scheme [OPTION...] [FILE [ARGUMENT...]]\n"
    "Runs FILE, or else reads forms at a prompt.\n"
    "  --stack=MIB  room for recursion, from 1 to 4096 (default 64)\n"
    "  --stats      print the collector's statistics to stderr at the end\n";

static struct {
  size_t stack_bytes;
  bool statistics;
  char **arguments;  // From FILE on.
} options = {.stack_bytes = (size_t)64 * MIB};

[[noreturn]] static void finish(int status) {
  if (fflush(nullptr)) {
    perror("scheme: cannot write");
    status = EXIT_FAILURE;
  }
  if (options.statistics) print_statistics(stderr);
  exit(status);
}

static void start_up(void *) {
  define_builtins();
  define_standard_ports();
}

static void run_file(void *path) { load(path); }

typedef struct {
  stream *input;
  bool is_reading, is_done;
} session;

static void read_and_print(void *argument) {
  session *self = argument;
  self->is_reading = true;
  value form = self->input->file ? read_source(self->input) : END_OF_FILE;
  self->is_reading = false;
  self->is_done = is(form, END_OF_FILE);
  if (self->is_done) return;
  FOR_EACH(rest, values_to_list(evaluate_form(form))) {
    if (is(car(rest), UNSPECIFIED)) continue;
    running.who = "write";
    print(stdout, car(rest), true);
    putchar('\n');
  }
}

// What follows a syntax error on its line would only be misread.
static void discard_line(session *self) {
  stream *input = self->input;
  int c = input->has_lookahead ? input->lookahead : 0;
  input->has_lookahead = false;
  while (c != '\n' && c != EOF) c = getc(input->file);
  input->where.line++;
  self->is_done = c == EOF;
}

// Stale words from a form that ran out of memory would keep its data alive in the next form's
// frames.
static __attribute__((noinline)) void clear_dead_stack(void) {
  char frames[64 << 10];
  explicit_bzero(frames, sizeof frames);
}

// Returns whether all went well. At a terminal, errors have been seen and do not count.
static bool run_prompt(void) {
  session self = {.input = standard_input()};
  bool at_terminal = isatty(STDIN_FILENO), ok = true;
  while (!self.is_done) {
    if (at_terminal) fputs("> ", stdout);
    fflush(stdout);
    if (run_guarded(read_and_print, &self)) continue;
    ok = at_terminal;
    clear_dead_stack();
    if (self.is_reading) discard_line(&self);
  }
  if (at_terminal) putchar('\n');
  return ok;
}

static void *run(void *) {
  static const location start = {"scheme", 0};
  stack_limit = (uintptr_t)__builtin_frame_address(0) - options.stack_bytes;
  running = (activity){&start, "load"};
  char *path = options.arguments[0];
  bool ok = run_guarded(start_up, nullptr) && (path ? run_guarded(run_file, path) : run_prompt());
  finish(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool parse_option(const char *option) {
  static const char stack[] = "--stack=";
  if (!strcmp(option, "--stats")) return options.statistics = true;
  if (strncmp(option, stack, strlen(stack)) != 0) return false;
  char *end;
  long size = strtol(option + strlen(stack), &end, 10);
  options.stack_bytes = (size_t)size * MIB;
  return !*end && size >= 1 && size <= 4096;
}

int main([[maybe_unused]] int argc, char **argv) {
  for (argv++; *argv && **argv == '-'; argv++) {
    if (!strcmp(*argv, "--help")) return fputs(usage, stdout) == EOF;
    if (parse_option(*argv)) continue;
    fprintf(stderr, "scheme: bad option: %s\n%s", *argv, usage);
    return EXIT_USAGE;
  }
  options.arguments = argv;
  // Under `bazel run`, a relative path is meant from where the command was typed.
  const char *directory = getenv("BUILD_WORKING_DIRECTORY");
  if (directory && chdir(directory)) perror(directory);
  setlocale(LC_CTYPE, "C.UTF-8");
  run_with_collector(run, nullptr, options.stack_bytes + STACK_RESERVE);
  fputs("scheme: cannot start a thread with a stack of that size\n", stderr);
  return EXIT_FAILURE;
}

PRIMITIVE("command-line", 0, 0) {
  list_builder words = {};
  for (char **word = options.arguments; *word; word++) push_back(&words, string_from(*word));
  return words.last ? finish_list(&words, NIL) : LIST(string_from("scheme"));
}

PRIMITIVE("exit", 0, 1) {
  value code = count ? args[0] : TRUE;
  int status = is(code, TRUE) ? EXIT_SUCCESS : is(code, FALSE) ? EXIT_FAILURE : as_integer(code);
  leave_all_extents();
  finish(status);
}

PRIMITIVE("get-environment-variable", 1, 1) {
  const char *text = getenv(to_utf8(args[0], nullptr));
  return text ? string_from(text) : FALSE;
}

enum { MICROSECONDS = 1000000 };

static int64_t microseconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * MICROSECONDS + now.tv_nsec / 1000;
}

PRIMITIVE("current-second", 0, 0) { return real((double)microseconds_on(CLOCK_REALTIME) / 1e6); }
PRIMITIVE("current-jiffy", 0, 0) { return integer(microseconds_on(CLOCK_MONOTONIC)); }
PRIMITIVE("jiffies-per-second", 0, 0) { return integer(MICROSECONDS); }
