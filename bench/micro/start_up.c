// A whole program that allocates one object.

#include "bench/harness/manager.h"

void report(const char *name, double value) { printf("%s %g\n", name, value); }

int main(void) {
  manager_start();
  uint64_t *object = NEW(uint64_t);
  *object = 1;
  CONSUME(object);
  report("rss_kib", resident_bytes() / 1024);
  report("checksum", *object);
  FREE(object);
  return 0;
}
