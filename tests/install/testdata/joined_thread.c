// A thread's argument and result survive collections.

#include <gyre/gyre.h>

static void *doubled(void *number) {
  gyre_collect();
  long *result = GYRE_NEW(long);
  *result = 2 * *(long *)number;
  return result;
}

int main() {
  long *number = GYRE_NEW(long);
  *number = 21;
  pthread_t thread;
  void *result;
  if (gyre_thread_create(&thread, nullptr, doubled, number)) return 1;
  gyre_collect();
  return pthread_join(thread, &result) || *(long *)result != 42;
}
