// Usage: subject SCENE [NUMBER]

#include "tests/snapshot/subject.h"

#include <string.h>

static void trace_nothing(void *object, gyre_visitor *visitor) { (void)object, (void)visitor; }

void *new_named(const char *name) {
  static gyre_traced_type types[64];
  static size_t count;
  gyre_traced_type *type = &types[__atomic_fetch_add(&count, 1, __ATOMIC_RELAXED)];
  *type = (gyre_traced_type){name, trace_nothing};
  return gyre_alloc_traced(type, 16);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*play)(long);
  } scenes[] = {{"roots", scene_of_roots},   {"types", scene_of_types},
                {"leak", scene_of_leak},     {"list", scene_of_list},
                {"motion", scene_of_motion}, {"failures", scene_of_failures},
                {"exit", scene_of_exit},     {"backtraces", scene_of_backtraces}};
  for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
    if (strcmp(argv[1], scenes[i].name) != 0) continue;
    scenes[i].play(argc > 2 ? strtol(argv[2], nullptr, 10) : 0);
    return 0;
  }
  return 2;
}
