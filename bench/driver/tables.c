#include <math.h>
#include <string.h>

#include "bench/driver/reports.h"

enum { LABEL_WIDTH = 34, RATIO_WIDTH = 13, MEDIAN_WIDTH = 10, SPREAD_WIDTH = 7 };

static void print_median(const figure *measured) {
  if (!measured) {
    printf("%*s%*s", MEDIAN_WIDTH, "-", SPREAD_WIDTH, "");
    return;
  }
  double value = median_of(measured), size = fabs(value);
  char spread[MAX_NAME] = "";
  if (measured->samples.count > 1) snprintf(spread, sizeof spread, "+-%.0f%%", spread_of(measured));
  int decimals = size >= 1000 || value == floor(value) ? 0 : size >= 100 ? 1 : size >= 1 ? 2 : 3;
  printf("%*.*f %-*s", MEDIAN_WIDTH, decimals, value, SPREAD_WIDTH - 1, spread);
}

static void print_ratio(double ratio, int width) {
  isfinite(ratio) ? printf("%*.3f", width, ratio) : printf("%*s", width, "-");
}

static void print_throughput_trial(const trial *subject) {
  static const char *const counts[] = {"cycles", "objects_moved"};
  printf("\n%-*s", LABEL_WIDTH, subject->label);
  for (int i = 0; i < RESOURCES; i++) printf("%*s  / libgc", MEDIAN_WIDTH + 5, resource_names[i]);
  printf("%*s%*s\n", MEDIAN_WIDTH, counts[0], MEDIAN_WIDTH + SPREAD_WIDTH, counts[1]);
  FOR_EACH_MANAGER(m) {
    if (!subject->results[m].program) continue;
    printf("  %-*s", LABEL_WIDTH - 2, managers[m].name);
    for (int i = 0; i < RESOURCES; i++) {
      print_median(find_figure(subject, m, resource_names[i]));
      print_ratio(median(subject, m, resource_names[i]) / median(subject, LIBGC, resource_names[i]),
                  7);
    }
    for (size_t i = 0; i < LENGTH(counts); i++) print_median(find_figure(subject, m, counts[i]));
    putchar('\n');
  }
}

static bool is_first_to_report(const trial *subject, int m, const char *name) {
  while (m-- > 0) {
    if (find_figure(subject, m, name)) return false;
  }
  return true;
}

static void print_every_figure(const trial *subject) {
  printf("\n%-*s", LABEL_WIDTH - 2, subject->label);
  FOR_EACH_MANAGER(m) {
    if (subject->results[m].program) printf("%12s%*s", managers[m].name, SPREAD_WIDTH - 2, "");
  }
  putchar('\n');
  FOR_EACH_MANAGER(owner) {
    for (const figure *row = subject->results[owner].figures; row; row = row->next) {
      if (!is_first_to_report(subject, owner, row->name)) continue;
      printf("  %-*s", LABEL_WIDTH - 2, row->name);
      FOR_EACH_MANAGER(m) {
        if (subject->results[m].program) print_median(find_figure(subject, m, row->name));
      }
      putchar('\n');
    }
  }
}

static void print_growth(const trial *first) {
  const trial *small = find_trial(first, "calls", SMALL, 1),
              *large = find_trial(first, "calls", LARGE, 1);
  if (!small || !large) return;
  printf("\n%-*s", LABEL_WIDTH, "calls: unit cost at 10n / at n");
  for (int m = GYRE; m <= CONSERVATIVE; m++) printf("%*s", RATIO_WIDTH, managers[m].name);
  const figure *row = nullptr;
  FOR_EACH_MANAGER(m) if (!row) row = large->results[m].figures;
  for (; row; row = row->next) {
    if (!is_unit_cost(row)) continue;
    printf("\n  %-*s", LABEL_WIDTH - 2, row->name);
    for (int m = GYRE; m <= CONSERVATIVE; m++) {
      print_ratio(median(large, m, row->name) / median(small, m, row->name), RATIO_WIDTH);
    }
  }
  putchar('\n');
}

static void print_summary(const trial *first) {
  bool shown[MANAGERS], any = false;
  FOR_EACH_MANAGER(m)
  any |= shown[m] = m != LIBGC && !isnan(compare(first, m, LIBGC, "wall_ms").mean);
  if (!any) return;
  printf("\n%-*s", LABEL_WIDTH, "wall time / libgc's");
  FOR_EACH_MANAGER(m) if (shown[m]) printf("%*s", RATIO_WIDTH, managers[m].name);
  FOR_EACH_TRIAL(each, first) {
    if (!is_in(each, "throughput")) continue;
    printf("\n  %-*s", LABEL_WIDTH - 2, each->label);
    FOR_EACH_MANAGER(m) {
      if (shown[m])
        print_ratio(median(each, m, "wall_ms") / median(each, LIBGC, "wall_ms"), RATIO_WIDTH);
    }
  }
  printf("\ngeometric mean, over the rows that each ran");
  for (int i = 0; i < RESOURCES; i++) {
    printf("\n  %-*s", LABEL_WIDTH - 2, resource_names[i]);
    FOR_EACH_MANAGER(m) {
      if (shown[m]) print_ratio(compare(first, m, LIBGC, resource_names[i]).mean, RATIO_WIDTH);
    }
  }
  putchar('\n');
  if (shown[PLAIN])
    puts("plain has no read barrier and no compaction: no object moved in its runs.");
}

void print_tables(const trial *first) {
  puts("Medians, +- half the range of the runs. Wall and CPU times are of whole processes.");
  FOR_EACH_TRIAL(each, first) {
    is_in(each, "throughput") ? print_throughput_trial(each) : print_every_figure(each);
  }
  print_growth(first);
  print_summary(first);
}
