// The benchmark's driver. It runs each trial under each manager in turn, one process at a time, and
// then does it all again, so that a drift in the machine's speed falls on all of them alike.

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/driver/catalog.h"
#include "bench/driver/process.h"
#include "bench/driver/reports.h"

static void enter_runfiles(void) {
  if (!access(managers[GYRE].program, X_OK)) return;
  char *self = checked(realpath("/proc/self/exe", nullptr)), runfiles[PATH_MAX];
  snprintf(runfiles, sizeof runfiles, "%s.runfiles/gyre", self);
  free(self);
  if (chdir(runfiles)) die("cannot find the workload programs in %s: %m", runfiles);
}

static void print_command(FILE *out, const trial *subject, int m) {
  if (managers[m].plan) fprintf(out, "GYRE_PLAN=%s ", managers[m].plan);
  fprintf(out, "bazel-bin/%s", subject->results[m].program);
  for (char *const *each = subject->arguments; *each; each++) fprintf(out, " %s", *each);
  fputc('\n', out);
}

// The value on the line that starts with `name`, or NULL.
static const char *find_value(const char *output, const char *name) {
  const char *line = strstr(output, name);
  return line ? line + strlen(name) : nullptr;
}

// Returns what makes a run's figures worthless, or NULL.
static const char *find_fault(trial *subject, int m, const char *output) {
  const char *printed = find_value(output, "checksum "),
             *moved = find_value(output, "objects_moved "),
             *markers = find_value(output, "marker_threads ");
  if (!subject->external && !printed) return "printed no checksum";
  uint64_t checksum =
      subject->external ? mix_bytes(0, output, strlen(output)) : strtoull(printed, nullptr, 16);
  if (subject->has_checksum && checksum != subject->checksum) return "gave a different checksum";
  subject->checksum = checksum;
  subject->has_checksum = true;
  if (m == PLAIN && moved && strtod(moved, nullptr)) return "moved objects, with no read barrier";
  if (markers && strtod(markers, nullptr) < 2 && sysconf(_SC_NPROCESSORS_ONLN) > 1) {
    return "did not mark in parallel";
  }
  return nullptr;
}

static void add_printed_figures(result *results, const char *output) {
  char name[MAX_NAME], value[MAX_NAME];
  for (int length; sscanf(output, "%63s %63s%n", name, value, &length) == 2; output += length) {
    if (strcmp(name, "checksum") != 0) add_sample(results, name, strtod(value, nullptr));
  }
}

static bool launch(trial *subject, int m, const options *chosen) {
  result *results = &subject->results[m];
  bool follows_rss = is_in(subject, "latency") || is_in(subject, "memory");
  outcome done = run_process(results->program, subject->arguments, managers[m].plan,
                             chosen->timeout_seconds, follows_rss ? results : nullptr);
  const char *fault = *done.failure ? done.failure : find_fault(subject, m, done.output);
  if (fault) {
    fprintf(stderr, "\nFAILED: %s on %s %s: ", subject->label, managers[m].name, fault);
    print_command(stderr, subject, m);
  } else {
    for (int i = 0; i < RESOURCES; i++) add_sample(results, resource_names[i], done.resources[i]);
    if (!subject->external) add_printed_figures(results, done.output);
  }
  free(done.output);
  return !fault;
}

// Returns the number of runs that failed.
static int run_trial(trial *subject, long repeat, const options *chosen) {
  int failures = 0;
  for (int i = 0; i < subject->launches; i++) {
    FOR_EACH_MANAGER(turn) {
      int m = (turn + repeat) % MANAGERS;  // No manager always comes first.
      if (!subject->results[m].program) continue;
      uint64_t start = now_ns();
      failures += !launch(subject, m, chosen);
      if (!i) fprintf(stderr, " %s %.2f", managers[m].name, (now_ns() - start) / 1e9);
    }
  }
  return failures;
}

static int run_all(trial *first, const options *chosen) {
  int count = 0, failures = 0;
  FOR_EACH_TRIAL(each, first) count++;
  for (long repeat = 0; repeat < chosen->repeats; repeat++) {
    fprintf(stderr, "Repeat %ld of %ld: warming %ld MiB, then timing in seconds\n", repeat + 1,
            chosen->repeats, chosen->warm_mib);
    warm_memory(chosen->warm_mib);
    int done = 0;
    for (trial *each = first; each; each = each->next) {
      fprintf(stderr, "[%2d/%d] %-26s", ++done, count, each->label);
      failures += run_trial(each, repeat, chosen);
      fputc('\n', stderr);
    }
  }
  return failures;
}

int main(int argc, char **argv) {
  options chosen = parse_options(argc, argv);
  enter_runfiles();
  clear_settings();
  trial *first = choose_trials(&chosen);
  if (chosen.list) {
    FOR_EACH_TRIAL(each, first) {
      FOR_EACH_MANAGER(m) if (each->results[m].program) print_command(stdout, each, m);
    }
    return 0;
  }
  // A bad path should not come to light only after all the runs.
  FILE *json = chosen.json ? fopen(chosen.json, "we") : nullptr;
  if (chosen.json && !json) die("cannot write %s: %m", chosen.json);
  if (chosen.charts && mkdir(chosen.charts, 0777) && errno != EEXIST) {
    die("cannot create %s: %m", chosen.charts);
  }
  int failures = run_all(first, &chosen);
  print_tables(first);
  print_targets(first);
  if (json) {
    write_json(first, json);
    if (fclose(json)) die("cannot write %s: %m", chosen.json);
  }
  if (chosen.charts) draw_charts(first, chosen.charts);
  failures ? printf("\n%d runs failed, and are left out.\n", failures)
           : puts("\nAll checksums agree.");
  return failures != 0;
}
