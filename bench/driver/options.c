#include "bench/driver/options.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/driver/trial.h"

static const char usage[] =
    "usage: bazel run -c opt //bench -- [OPTION...]\n"
    "A LIST has commas between its items, which may be shell patterns.\n"
    "  --workloads LIST  Workloads, or parts: throughput, latency, memory, micro, drop-in (all).\n"
    "  --managers LIST   gyre, generational, conservative, libgc, glibc, mimalloc, and gyre with\n"
    "                    other loads: plain (no compaction either), conditional (all).\n"
    "  --sizes LIST      tiny, small, large, huge (small,large). Huge needs 16 GiB.\n"
    "  --threads LIST    1, 2, 8 (all).\n"
    "  --repeats N       Runs of each (3).\n"
    "  --warm MIB        Memory to touch before each repeat (4096, or half of what is free).\n"
    "  --timeout SECONDS For one run (300).\n"
    "  --json FILE       Writes every figure there too.\n"
    "  --charts DIR      Draws SVG charts there.\n"
    "  --list            Prints the chosen runs' commands, and runs nothing.\n";

// Copies the first item of `*list`, and moves past it.
static bool take_item(const char **list, char item[MAX_NAME]) {
  if (!**list) return false;
  int length = strcspn(*list, ",");
  snprintf(item, MAX_NAME, "%.*s", length, *list);
  *list += length + ((*list)[length] == ',');
  return true;
}

bool is_listed(const char *list, const char *name) {
  for (char pattern[MAX_NAME]; take_item(&list, pattern);) {
    if (!fnmatch(pattern, name, 0)) return true;
  }
  return false;
}

void check_patterns(const char *option, const char *list, const char *known) {
  for (char pattern[MAX_NAME], name[MAX_NAME]; take_item(&list, pattern);) {
    bool found = false;
    for (const char *rest = known; take_item(&rest, name);) found |= is_listed(pattern, name);
    if (!found) die("--%s: \"%s\" is none of %s", option, pattern, known);
  }
}

static long parse_count(const char *option, long least) {
  char *end;
  long count = strtol(optarg, &end, 10);
  if (end == optarg || *end || count < least || count > 1000000) {
    die("--%s: \"%s\" is not a number from %ld to 1000000", option, optarg, least);
  }
  return count;
}

// `bazel run` starts the driver somewhere other than where the user is.
static const char *absolute(const char *path) {
  if (*path == '/') return path;
  const char *user = getenv("BUILD_WORKING_DIRECTORY");
  char *whole, *here = checked(getcwd(nullptr, 0));
  if (asprintf(&whole, "%s/%s", user ? user : here, path) < 0) die("out of memory");
  free(here);
  return whole;
}

options parse_options(int argc, char **argv) {
  static const struct option known[] = {{"workloads", required_argument, nullptr, 'w'},
                                        {"managers", required_argument, nullptr, 'm'},
                                        {"sizes", required_argument, nullptr, 's'},
                                        {"threads", required_argument, nullptr, 't'},
                                        {"repeats", required_argument, nullptr, 'r'},
                                        {"warm", required_argument, nullptr, 'W'},
                                        {"timeout", required_argument, nullptr, 'T'},
                                        {"json", required_argument, nullptr, 'j'},
                                        {"charts", required_argument, nullptr, 'c'},
                                        {"list", no_argument, nullptr, 'l'},
                                        {"help", no_argument, nullptr, 'h'},
                                        {0}};
  long half_free = sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEBIBYTE / 2;
  options chosen = {"*",
                    "*",
                    "small,large",
                    "*",
                    .repeats = 3,
                    .timeout_seconds = 300,
                    .warm_mib = half_free < 4096 ? half_free : 4096};
  for (int option; (option = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
    if (option == 'w') chosen.workloads = optarg;
    if (option == 'm') chosen.managers = optarg;
    if (option == 's') chosen.sizes = optarg;
    if (option == 't') chosen.threads = optarg;
    if (option == 'r') chosen.repeats = parse_count("repeats", 1);
    if (option == 'W') chosen.warm_mib = parse_count("warm", 0);
    if (option == 'T') chosen.timeout_seconds = parse_count("timeout", 1);
    if (option == 'j') chosen.json = absolute(optarg);
    if (option == 'c') chosen.charts = absolute(optarg);
    if (option == 'l') chosen.list = true;
    if (option == 'h' || option == '?') {
      fputs(usage, option == 'h' ? stdout : stderr);
      exit(option == 'h' ? 0 : 2);
    }
  }
  if (optind < argc) die("\"%s\" is not an option; try --help", argv[optind]);
  return chosen;
}
