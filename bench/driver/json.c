// No name in the results needs escaping.

#include <inttypes.h>
#include <math.h>

#include "bench/driver/reports.h"

static void write_number(FILE *out, const char *before, double value) {
  isfinite(value) ? fprintf(out, "%s%.6g", before, value) : fprintf(out, "%snull", before);
}

static void write_series(FILE *out, const char *name, const series *numbers) {
  fprintf(out, "\"%s\": [", name);
  for (size_t i = 0; i < numbers->count; i++) write_number(out, i ? ", " : "", numbers->values[i]);
  fputc(']', out);
}

static void write_result(FILE *out, const trial *subject, int m) {
  const result *results = &subject->results[m];
  for (const figure *each = results->figures; each; each = each->next) {
    fprintf(out, "\n      \"%s\": {", each->name);
    write_number(out, "\"median\": ", median_of(each));
    write_number(out, ", \"spread_percent\": ", spread_of(each));
    write_number(out, ", \"over_libgc\": ", median_of(each) / median(subject, LIBGC, each->name));
    fputs(", ", out);
    write_series(out, "samples", &each->samples);
    fputs("},", out);
  }
  fputs("\n      \"timeline\": {", out);
  write_series(out, "seconds", &results->seconds);
  fputs(", ", out);
  write_series(out, "rss_mib", &results->rss_mib);
  fputc('}', out);
}

static void write_trial(FILE *out, const trial *subject) {
  fprintf(out,
          "\n  {\"workload\": \"%s\", \"part\": \"%s\", \"size\": \"%s\", \"threads\": %d, "
          "\"checksum\": \"%016" PRIx64 "\", \"managers\": {",
          subject->workload, subject->part, size_names[subject->size], subject->threads,
          subject->checksum);
  const char *separator = "";
  FOR_EACH_MANAGER(m) {
    if (!subject->results[m].figures) continue;
    fprintf(out, "%s\n    \"%s\": {", separator, managers[m].name);
    write_result(out, subject, m);
    fputc('}', out);
    separator = ",";
  }
  fputs(subject->next ? "}}," : "}}", out);
}

void write_json(const trial *first, FILE *out) {
  fputs("{\"trials\": [", out);
  FOR_EACH_TRIAL(each, first) write_trial(out, each);
  fputs("],\n\"geometric_means_over_libgc\": {", out);
  FOR_EACH_MANAGER(m) {
    fprintf(out, "%s\n  \"%s\": {", m ? "," : "", managers[m].name);
    for (int i = 0; i < RESOURCES; i++) {
      fprintf(out, "%s\"%s\"", i ? ", " : "", resource_names[i]);
      write_number(out, ": ", compare(first, m, LIBGC, resource_names[i]).mean);
    }
    fputc('}', out);
  }
  fputs("}}\n", out);
}
