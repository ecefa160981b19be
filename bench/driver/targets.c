// A figure that was not measured is NAN, and so is all that is computed from it.

#include <math.h>
#include <string.h>

#include "bench/driver/reports.h"

typedef enum { AT_LEAST, AT_MOST } direction;

// Differences of gaps below this are chance.
constexpr int GAP_RESOLUTION_US = 100;

static void print_target(const char *what, double measured, direction way, double bound,
                         const char *note) {
  if (isnan(measured) || isnan(bound)) {
    printf("  %-60s %23s  not run\n", what, "");
    return;
  }
  bool met = way == AT_LEAST ? measured >= bound : measured <= bound;
  printf("  %-60s %s %8.6g %11.3f  %s%s%s\n", what, way == AT_LEAST ? ">=" : "<=", bound, measured,
         met ? "met" : "MISSED", *note ? "  " : "", note);
}

static void at_least(const char *what, double measured, double bound) {
  print_target(what, measured, AT_LEAST, bound, "");
}

static void at_most(const char *what, double measured, double bound) {
  print_target(what, measured, AT_MOST, bound, "");
}

static const trial *main_trial(const trial *first, const char *workload) {
  return find_trial(first, workload, main_size(first), 1);
}

static double gain_over(const trial *subject, int other, const char *name) {
  return median(subject, other, name) / median(subject, GYRE, name);
}

static double mean_gain(const trial *first, int m, int other, const char *name) {
  return compare(first, other, m, name).mean;
}

static void print_throughput(const trial *first) {
  at_least("wall time, times faster than libgc, mean", mean_gain(first, GYRE, LIBGC, "wall_ms"), 3);
  ratios wall = compare(first, GYRE, LIBGC, "wall_ms");
  print_target("  on the worst workload", 1 / wall.highest, AT_LEAST, 1, wall.highest_label);
  const trial *trees = main_trial(first, "binary-trees");
  at_least("  on binary-trees", gain_over(trees, LIBGC, "wall_ms"), 1.5);
  at_least("CPU time, times less than libgc, mean", mean_gain(first, GYRE, LIBGC, "cpu_ms"), 2);
  at_most("peak RSS over libgc's, mean", compare(first, GYRE, LIBGC, "peak_rss_mib").mean, 1);
  at_least("wall time, times faster than mimalloc, mean",
           mean_gain(first, GYRE, MIMALLOC, "wall_ms"), 1);
  at_least("  on binary-trees", gain_over(trees, MIMALLOC, "wall_ms"), 1.5);
  at_least("  on binary-trees, the aim", gain_over(trees, MIMALLOC, "wall_ms"), 2);
  at_least("conservative, times faster than libgc, mean",
           mean_gain(first, CONSERVATIVE, LIBGC, "wall_ms"), 1.5);
  at_least("generational, times faster than libgc, mean",
           mean_gain(first, GENERATIONAL, LIBGC, "wall_ms"), 3);
  ratios barrier = compare(first, GYRE, PLAIN, "wall_ms");
  at_most("read barrier, % over plain loads, mean", 100 * (barrier.mean - 1), 3);
  print_target("  on the worst workload", 100 * (barrier.highest - 1), AT_MOST, 6,
               barrier.highest_label);
  double conditional = compare(first, CONDITIONAL, PLAIN, "wall_ms").mean;
  if (!isnan(conditional)) {
    printf("  %-72s %11.3f\n", "  a conditional barrier's mean, for comparison",
           100 * (conditional - 1));
  }
}

static double longest_gap(const trial *subject) { return median(subject, GYRE, "longest_gap_us"); }

static double noise_us(const trial *first) {
  double longest = NAN;
  FOR_EACH_MANAGER(m)
  longest = fmax(longest, median(main_trial(first, "noise"), m, "longest_gap_us"));
  return longest;
}

static void print_latency(const trial *first) {
  static const char *const workloads[] = {"message-ring", "subtrees", "compaction"};
  double noise = noise_us(first), slack = fmax(noise, GAP_RESOLUTION_US);
  char what[2 * MAX_NAME], note[MAX_NAME] = "";
  if (!isnan(noise)) snprintf(note, sizeof note, "noise: %.0f us", noise);
  for (size_t i = 0; i < LENGTH(workloads); i++) {
    const trial *subject = main_trial(first, workloads[i]);
    snprintf(what, sizeof what, "%s: longest gap, us", workloads[i]);
    print_target(what, longest_gap(subject), AT_MOST, fmax(1000, noise), note);
    at_least("  times shorter than libgc's", gain_over(subject, LIBGC, "longest_gap_us"), 100);
    at_least("  the program's least share of 10 ms, %",
             median(subject, GYRE, "least_share_of_10ms_percent"), 70);
  }
  at_most("longest gap with 4 GiB live, us: as with 400 MiB, plus noise",
          longest_gap(find_trial(first, "subtrees", HUGE, 1)),
          longest_gap(find_trial(first, "subtrees", SMALL, 1)) + slack);
  at_most("with weak fields and finalizers, us: as without, plus noise",
          longest_gap(main_trial(first, "with-weak")),
          longest_gap(main_trial(first, "without-weak")) + slack);
}

static void print_small_costs(const trial *first) {
  const trial *one = main_trial(first, "short-lived"), *start = main_trial(first, "start-up");
  const trial *two = find_trial(first, "short-lived", main_size(first), 2);
  at_least("short-lived object, times faster than libgc", gain_over(one, LIBGC, "object_ns"), 10);
  at_least("  times faster than mimalloc", gain_over(one, MIMALLOC, "object_ns"), 2);
  at_least("  two threads' work over one's",
           median(one, GYRE, "object_ns") / median(two, GYRE, "object_ns"), 1.9);
  at_least("  bytes reclaimed locally, %", median(one, GYRE, "reclaimed_young_percent"), 99);
  at_most("start-up, ms more than without Gyre",
          median(start, GYRE, "wall_ms") - median(start, GLIBC, "wall_ms"), 1);
  at_most("  RSS, KiB more", median(start, GYRE, "rss_kib") - median(start, GLIBC, "rss_kib"),
          1024);
  const trial *barriers = main_trial(first, "barriers");
  at_most("copy of 1,000 references over memmove", median(barriers, GYRE, "copy_1000_over_memmove"),
          2);
  at_most("  of 100,000", median(barriers, GYRE, "copy_100000_over_memmove"), 2);
}

static void print_compaction(const trial *first) {
  const trial *used = main_trial(first, "ring-used"), *ignored = main_trial(first, "ring-ignored");
  at_most("RSS over live bytes after 90% dies",
          median(main_trial(first, "fragmentation"), GYRE, "rss_over_live"), 1.3);
  at_most("  with structs of one size",
          median(main_trial(first, "sparse-structs"), GYRE, "rss_over_live"), 1.3);
  static const char *const figures[] = {"tree_faults", "tree_handler_ms", "chain_faults",
                                        "chain_handler_ms"};
  for (size_t i = 0; i < LENGTH(figures); i++) {
    char what[2 * MAX_NAME];
    snprintf(what, sizeof what, "with the ring used over ignored: %s", figures[i]);
    at_most(what, median(used, GYRE, figures[i]) / median(ignored, GYRE, figures[i]), 0.5);
  }
}

// A quadratic call would show 10. Caches alone account for 2 or 3.
static void print_growth(const trial *first) {
  const trial *small = find_trial(first, "calls", SMALL, 1),
              *large = find_trial(first, "calls", LARGE, 1);
  double worst = NAN;
  const char *name = "";
  for (const figure *each = large ? large->results[GYRE].figures : nullptr; each;
       each = each->next) {
    double growth = median_of(each) / median(small, GYRE, each->name);
    if (!is_unit_cost(each) || growth <= worst) continue;
    worst = growth;
    name = each->name;
  }
  print_target("any call's unit cost at ten times the size, over before", worst, AT_MOST, 3, name);
}

static double drop_in_gain(const trial *subject) {
  return median(subject, LIBGC, "wall_ms") / median(subject, CONSERVATIVE, "wall_ms");
}

static void print_drop_in(const trial *first) {
  // By their profiles, these spend a third of their time or more in libgc.
  static const char *const busy[] = {"guile", "guile-compiled", "neko", "poke", "w3m"};
  double product = 1;
  size_t count = LENGTH(busy);
  for (size_t i = 0; i < count; i++) product *= drop_in_gain(main_trial(first, busy[i]));
  at_least("libgc.so.1, times faster than libgc, mean of busy programs",
           pow(product, 1.0 / (double)count), 1.5);
  FOR_EACH_TRIAL(each, first) {
    if (!is_in(each, "drop-in") || each->size != main_size(first)) continue;
    char what[2 * MAX_NAME];
    snprintf(what, sizeof what, "  on %s", each->workload);
    bool is_loop = !strcmp(each->workload, "malloc-loop");
    at_least(what, drop_in_gain(each), is_loop ? 2 : 1);
    if (is_loop) continue;
    at_most("    peak RSS over libgc's",
            median(each, CONSERVATIVE, "peak_rss_mib") / median(each, LIBGC, "peak_rss_mib"), 1.1);
  }
}

void print_targets(const trial *first) {
  printf("\n%-62s %11s %11s\n", "targets of the default plan", "target", "measured");
  if (main_size(first) != LARGE) puts("  (They are set for the large size, which was not run.)");
  print_throughput(first);
  print_latency(first);
  print_compaction(first);
  print_small_costs(first);
  print_growth(first);
  print_drop_in(first);
}
