#include "tests/graph/clean_stack.h"

#include <pthread.h>
#include <sys/mman.h>

#include "tests/graph/model.h"

enum { STACK_BYTES = 8 << 20 };

typedef struct {
  void (*call)(void *);
  void *argument;
} job;

static void *start(void *argument) {
  const job *self = argument;
  self->call(self->argument);
  return nullptr;
}

void run_on_clean_stack(void (*call)(void *), void *argument) {
  void *stack =
      mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(stack != MAP_FAILED, "no memory for a stack");
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack, STACK_BYTES);
  pthread_t thread;
  job work = {call, argument};
  EXPECT(!pthread_create(&thread, &attributes, start, &work), "cannot start a thread");
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  munmap(stack, STACK_BYTES);
}
