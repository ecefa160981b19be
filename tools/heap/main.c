// gyre-heap: its command line.

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <unistd.h>

#include "tools/heap/commands.h"

static const char help[] =
    "Usage: gyre-heap COMMAND [--top N] ...\n"
    "Reads the heap snapshots that GYRE_SNAPSHOT=FILE and gyre_write_snapshot write.\n"
    "\n"
    "  summary FILE         what fills the heap, by type and by path, and what retains most\n"
    "  why FILE TYPE        the paths from roots that keep the objects of a type alive\n"
    "  why FILE 0xADDRESS   the same for one object\n"
    "  diff OLD NEW         what grew between two snapshots, by type and by path\n"
    "  map FILE > MAP.svg   a picture of the blocks: live, pinned and free\n"
    "\n"
    "  -n, --top N          show up to N types or paths; 0 shows all\n"
    "  -h, --help           show this\n"
    "      --version        show the newest format version that it reads\n"
    "\n"
    "A FILE of - is standard input. To find a leak, take two snapshots some time apart, see with\n"
    "diff what grew, and ask why that type is alive.\n"
    "\n"
    "An object retains itself and all that would die with it. \"a or b\" is an object that either\n"
    "type fits. The exit status is 1 if a file is refused or has no such object, and 2 for a\n"
    "mistake in the command.\n";

typedef enum { SUMMARY, WHY, DIFF, MAP, COMMAND_COUNT } command;

static const struct {
  const char *name, *operands;
  int operand_count;
  size_t top;
} commands[COMMAND_COUNT] = {
    [SUMMARY] = {"summary", "a file", 1, 20},
    [WHY] = {"why", "a file, and a type or an address", 2, 5},
    [DIFF] = {"diff", "two files", 2, 20},
    [MAP] = {"map", "a file", 1, 8},
};

[[noreturn]] static void misused(const char *message) {
  fprintf(stderr, "gyre-heap: %s; see gyre-heap --help\n", message);
  exit(2);
}

[[noreturn]] static void finish(void) {
  if (fflush(stdout) || ferror(stdout)) fail("cannot write the output: %s", strerror(errno));
  _exit(0);  // Nothing need be freed, whatever a leak checker thinks.
}

static size_t parse_top(const char *text) {
  char *end;
  size_t top = strtoul(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end) {
    misused(format("--top needs a whole number, not \"%s\"", printable_text(text)));
  }
  return top ? top : SIZE_MAX;
}

// Returns --top, or 0.
static size_t read_options(int argc, char **argv) {
  static const struct option options[] = {{"top", required_argument, nullptr, 'n'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {"version", no_argument, nullptr, 'v'},
                                          {0}};
  size_t top = 0;
  for (int option; (option = getopt_long(argc, argv, ":n:h", options, nullptr)) != -1;) {
    switch (option) {
      case 'n':
        top = parse_top(optarg);
        break;
      case 'h':
        fputs(help, stdout);
        finish();
      case 'v':
        printf("gyre-heap reads snapshots up to format version %d\n", SNAPSHOT_VERSION);
        finish();
      case ':':
        misused("--top needs a number");
      default:
        misused(format("%s is not an option",
                       printable_text(optopt ? format("-%c", optopt) : argv[optind - 1])));
    }
  }
  return top;
}

static command command_named(const char *name) {
  for (command each = 0; each < COMMAND_COUNT; each++) {
    if (!strcmp(name, commands[each].name)) return each;
  }
  misused(format("\"%s\" is not summary, why, diff or map", printable_text(name)));
}

static const typed_heap *load(const char *path) {
  const typed_heap *typed = name_objects(load_snapshot(path));
  if (!typed) {
    fail("cannot use %s: it is damaged: it has an object that no root leads to",
         printable_text(path));
  }
  return typed;
}

int main(int argc, char **argv) {
  size_t top = read_options(argc, argv);
  if (optind == argc) misused("no command was given");
  command chosen = command_named(argv[optind++]);
  char **operands = argv + optind;
  if (argc - optind != commands[chosen].operand_count) {
    misused(format("%s takes %s", commands[chosen].name, commands[chosen].operands));
  }
  if (chosen == MAP && isatty(STDOUT_FILENO)) misused("map writes SVG, so add > MAP.svg");
  if (!top) top = commands[chosen].top;
  const typed_heap *typed = load(operands[0]);
  if (chosen == SUMMARY) print_summary(typed, top);
  if (chosen == WHY) print_why(typed, operands[1], top);
  if (chosen == DIFF) print_growth(typed, load(operands[1]), top);
  if (chosen == MAP) print_map(typed, top);
  finish();
}
