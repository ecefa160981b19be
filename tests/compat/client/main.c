#include <stdio.h>

#include "tests/compat/client/client.h"

static struct {
  const char *name;
  void (*run)(void);
} cases[64];
static int case_count;

static GC_hidden_pointer watched[4 * MANY];
static int watched_count;

void add_case(const char *name, void (*run)(void)) {
  cases[case_count].name = name;
  cases[case_count++].run = run;
}

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: %s\n", file, line, condition);
  exit(1);
}

static void churn(size_t bytes) {
  for (size_t size = 8; bytes > size; bytes -= size, size = size % 200 + 8) {
    memset(GC_MALLOC(size), 0xff, size);
  }
}

void collect(void) {
  GC_gcollect();
  churn(256 << 10);
}

void *new_watched(void) {
  void *object = GC_MALLOC(40);
  watched[watched_count] = GC_HIDE_POINTER(object);
  CHECK(GC_general_register_disappearing_link((void **)&watched[watched_count++], object) == 0);
  return object;
}

int dead_count(void) {
  collect();
  int count = 0;
  for (int i = 0; i < watched_count; i++) count += !watched[i];
  return count;
}

void forget_watched(void) {
  while (watched_count) GC_unregister_disappearing_link((void **)&watched[--watched_count]);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  GC_INIT();
  if (!strcmp(argv[1], "--list")) {
    for (int i = 0; i < case_count; i++) puts(cases[i].name);
  } else if (!strcmp(argv[1], "--churn")) {
    churn(32 << 20);
  } else if (!strcmp(argv[1], "--find-leaks")) {
    GC_set_find_leak(1);
  } else {
    int i = 0;
    while (i < case_count && strcmp(cases[i].name, argv[1]) != 0) i++;
    CHECK(i < case_count);
    cases[i].run();
  }
  return 0;
}
