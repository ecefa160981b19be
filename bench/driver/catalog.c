#include "bench/driver/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "bench/driver/process.h"

enum { MAX_KNOWN = 2048, START_UP_LAUNCHES = 50 };

static const char *const parts[] = {"throughput", "latency", "memory", "micro", "drop-in"};

typedef struct {
  const char *name;
  long sizes[HUGE];
} external_program;

static const external_program scheme_programs[] = {
    {"mailboxes", {20, 600, 4000}},     {"sorting", {200, 6000, 40000}},
    {"streams", {1000, 25000, 120000}}, {"trees", {8, 14, 17}},
    {"versions", {200, 3000, 16000}},   {"words", {200, 8000, 50000}},
};

// They are linked to libgc, and run on Gyre's libgc.so.1 as they are.
static const external_program drop_in_programs[] = {
    {"guile", {1, 30, 200}},       {"guile-compiled", {1, 20, 150}},
    {"malloc-loop", {1, 20, 200}}, {"neko", {1, 40, 300}},
    {"nix", {1, 20, 200}},         {"poke", {1, 40, 300}},
    {"w3m", {1, 20, 100}},
};

typedef struct {
  const options *chosen;
  trial *first;
  char known_workloads[MAX_KNOWN];
} catalog;

static void add_known(char known[MAX_KNOWN], const char *name) {
  size_t length = strlen(known);
  if (is_listed(known, name)) return;
  snprintf(known + length, MAX_KNOWN - length, "%s%s", length ? "," : "", name);
}

static char *number_text(long number) {
  char *text;
  return checked(asprintf(&text, "%ld", number) < 0 ? nullptr : text);
}

static size_t part_rank(const trial *subject) {
  size_t rank = 0;
  while (rank < LENGTH(parts) && !is_in(subject, parts[rank])) rank++;
  return rank;
}

static bool is_worth_running(const catalog *self, const trial *wanted, int m) {
  if (!strncmp(wanted->workload, "ring-", strlen("ring-"))) return m == GYRE;  // No other faults.
  bool is_noise = !strcmp(wanted->workload, "noise");  // The same under every manager.
  return !is_noise || !find_trial(self->first, wanted->workload, wanted->size, wanted->threads);
}

// Notes that manager `m` can run `wanted` with `program`.
static void offer(catalog *self, const trial *wanted, int m, const char *program) {
  const options *chosen = self->chosen;
  char threads[MAX_NAME];
  snprintf(threads, sizeof threads, "%d", wanted->threads);
  add_known(self->known_workloads, wanted->part);
  add_known(self->known_workloads, wanted->workload);
  if (!(is_listed(chosen->workloads, wanted->workload) ||
        is_listed(chosen->workloads, wanted->part)) ||
      !is_listed(chosen->managers, managers[m].name) ||
      !is_listed(chosen->sizes, size_names[wanted->size]) || !is_listed(chosen->threads, threads)) {
    return;
  }
  if (!is_worth_running(self, wanted, m)) return;
  trial *found = (trial *)find_trial(self->first, wanted->workload, wanted->size, wanted->threads);
  if (!found) {
    trial **place = &self->first;
    while (*place && part_rank(*place) <= part_rank(wanted)) place = &(*place)->next;
    found = checked(malloc(sizeof *found));
    *found = *wanted;
    snprintf(found->label, sizeof found->label, "%s %s%s%.2s", wanted->workload,
             size_names[wanted->size], wanted->threads > 1 ? " x" : "",
             wanted->threads > 1 ? threads : "");
    found->next = *place;
    *place = found;
  }
  found->results[m].program = program;
}

static void offer_listed(catalog *self, int m, const char *line) {
  trial wanted = {.launches = 1};
  char threads[MAX_NAME];
  long sizes[SIZE_COUNT];
  if (sscanf(line, "%63s %63s %63s %ld %ld %ld %ld", wanted.workload, wanted.part, threads,
             &sizes[TINY], &sizes[SMALL], &sizes[LARGE], &sizes[HUGE]) != 3 + SIZE_COUNT) {
    die("%s --list printed \"%s\"", managers[m].program, line);
  }
  for (wanted.size = 0; wanted.size < SIZE_COUNT; wanted.size++) {
    for (char *at = threads; sizes[wanted.size] && *at; at += *at == ',') {
      wanted.threads = strtol(at, &at, 10);
      wanted.arguments[0] = checked(strdup(wanted.workload));
      wanted.arguments[1] = (char *)size_names[wanted.size];
      wanted.arguments[2] = number_text(wanted.threads);
      offer(self, &wanted, m, managers[m].program);
    }
  }
}

static void offer_workloads(catalog *self, int m) {
  char *arguments[] = {"--list", nullptr}, *rest;
  outcome listing =
      run_process(managers[m].program, arguments, nullptr, self->chosen->timeout_seconds, nullptr);
  if (*listing.failure) die("%s --list %s", managers[m].program, listing.failure);
  for (char *line = strtok_r(listing.output, "\n", &rest); line;
       line = strtok_r(nullptr, "\n", &rest)) {
    offer_listed(self, m, line);
  }
  free(listing.output);
}

static void offer_scheme(catalog *self, const char *name, int size, long argument) {
  trial wanted = {
      .part = "throughput", .size = size, .threads = 1, .launches = 1, .external = true};
  snprintf(wanted.workload, MAX_NAME, "scheme-%s", name);
  if (asprintf(&wanted.arguments[0], "examples/scheme/programs/%s.scm", name) < 0)
    die("out of memory");
  wanted.arguments[1] = number_text(argument);
  for (int m = GYRE; m <= CONSERVATIVE; m++) offer(self, &wanted, m, "examples/scheme/scheme");
  offer(self, &wanted, LIBGC, "examples/scheme/scheme_libgc");
}

static void offer_drop_in(catalog *self, const char *name, int size, long scale) {
  trial wanted = {.part = "drop-in", .size = size, .threads = 1, .launches = 1, .external = true};
  snprintf(wanted.workload, MAX_NAME, "%s", name);
  wanted.arguments[0] = (char *)name;
  wanted.arguments[1] = number_text(scale);
  offer(self, &wanted, CONSERVATIVE, "bench/on_either_libgc");
  offer(self, &wanted, LIBGC, "bench/on_either_libgc");
}

static void offer_each(catalog *self, const external_program *programs, size_t count,
                       void (*offer_one)(catalog *, const char *name, int size, long argument)) {
  for (size_t i = 0; i < count; i++) {
    for (int size = TINY; size < HUGE; size++) {
      offer_one(self, programs[i].name, size, programs[i].sizes[size]);
    }
  }
}

static void offer_start_up(catalog *self) {
  for (int size = TINY; size <= LARGE; size += LARGE - TINY) {
    trial wanted = {"start-up", "micro", .size = size, .threads = 1,
                    .launches = size == TINY ? 1 : START_UP_LAUNCHES};
    for (int m = GYRE; m <= CONSERVATIVE; m++) offer(self, &wanted, m, "bench/start_gyre");
    offer(self, &wanted, LIBGC, "bench/start_libgc");
    offer(self, &wanted, GLIBC, "bench/start_glibc");
  }
}

trial *choose_trials(const options *chosen) {
  char known_managers[MAX_KNOWN] = "", known_sizes[MAX_KNOWN] = "";
  FOR_EACH_MANAGER(m) add_known(known_managers, managers[m].name);
  for (int size = 0; size < SIZE_COUNT; size++) add_known(known_sizes, size_names[size]);
  check_patterns("managers", chosen->managers, known_managers);
  check_patterns("sizes", chosen->sizes, known_sizes);
  check_patterns("threads", chosen->threads, "1,2,8");
  catalog self = {.chosen = chosen};
  FOR_EACH_MANAGER(m) offer_workloads(&self, m);
  offer_each(&self, scheme_programs, LENGTH(scheme_programs), offer_scheme);
  offer_each(&self, drop_in_programs, LENGTH(drop_in_programs), offer_drop_in);
  offer_start_up(&self);
  check_patterns("workloads", chosen->workloads, self.known_workloads);
  if (!self.first) die("no run fits all of the options");
  return self.first;
}
