// A workload program: runs one workload on one memory manager, and prints "name value" lines.

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "bench/harness/manager.h"

static workload *workloads;

void add_workload(workload *entry) {
  if (!entry->threads) entry->threads = "1";
  workload **place = &workloads;
  while (*place && strcmp((*place)->name, entry->name) < 0) place = &(*place)->next;
  entry->next = *place;
  *place = entry;
}

void report(const char *name, double value) { printf("%s %.9g\n", name, value); }

typedef struct {
  pthread_t thread;
  uint64_t (*work)(share);
  share part;
  uint64_t checksum;
} worker;

static void *run_worker(void *argument) {
  worker *self = argument;
  self->checksum = self->work(self->part);
  return nullptr;
}

uint64_t run_on_threads(uint64_t (*work)(share), long size, int threads) {
  worker workers[MAX_WORKLOAD_THREADS];
  for (int i = 1; i < threads; i++) {
    workers[i] = (worker){.work = work, .part = {size, i, threads}};
    if (CREATE_THREAD(&workers[i].thread, nullptr, run_worker, &workers[i])) {
      fputs("cannot create a thread\n", stderr);
      exit(1);
    }
  }
  uint64_t checksum = work((share){size, 0, threads});
  for (int i = 1; i < threads; i++) {
    pthread_join(workers[i].thread, nullptr);
    checksum += workers[i].checksum;
  }
  return checksum;
}

static void list(FILE *out) {
  for (const workload *each = workloads; each; each = each->next) {
    fprintf(out, "%-22s %-10s %-6s", each->name, each->part, each->threads);
    for (int size = 0; size < SIZE_COUNT; size++) fprintf(out, " %9ld", each->sizes[size]);
    fprintf(out, "  %s\n", each->unit);
  }
}

static long parse_number(const char *text) {
  char *end;
  long number = strtol(text, &end, 10);
  return *end ? 0 : number;
}

static long parse_size(const workload *chosen, const char *text) {
  for (int size = 0; size < SIZE_COUNT; size++) {
    if (!strcmp(text, size_names[size])) return chosen->sizes[size];
  }
  return parse_number(text);
}

static int usage(const char *program) {
  fprintf(stderr,
          "usage: %s WORKLOAD [SIZE [THREADS]], or --list\n"
          "SIZE is tiny, small, large (the default), huge, or a number no less than tiny.\n\n"
          "%-22s %-10s %-7s %8s %9s %9s %9s\n",
          program, "workload", "part", "threads", "tiny", "small", "large", "huge");
  list(stderr);
  return 2;
}

int main(int argc, char **argv) {
  if (argc == 2 && !strcmp(argv[1], "--list")) {
    list(stdout);
    return 0;
  }
  if (argc < 2 || argc > 4) return usage(argv[0]);
  const workload *chosen = workloads;
  while (chosen && strcmp(chosen->name, argv[1]) != 0) chosen = chosen->next;
  if (!chosen) return usage(argv[0]);
  long size = parse_size(chosen, argc > 2 ? argv[2] : "large");
  long threads = argc > 3 ? parse_number(argv[3]) : strtol(chosen->threads, nullptr, 10);
  if (size < chosen->sizes[TINY] || threads < 1 || threads > MAX_WORKLOAD_THREADS) {
    return usage(argv[0]);
  }
  manager_start();
  uint64_t start = now_ns(), checksum = chosen->run(size, threads);
  report("work_ms", (now_ns() - start) / 1e6);
  manager_finish();
  printf("checksum %016" PRIx64 "\n", checksum);
  return 0;
}
