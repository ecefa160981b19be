// Linked against libgyre.so alone: the inline paths must find its thread-local context.

#include <gyre/gyre.h>
#include <stdio.h>

typedef struct link {
  GYRE_FIELD(struct link) next;
  long value;
} link;
GYRE_LAYOUT(link, next);

enum { LINKS = 100000, KEPT_ONE_IN = 10 };
static GYRE_FIELD(link) chain;

static void *build_and_thin(void *unused) {
  for (long i = LINKS; i-- > 0;) {
    link *head = GYRE_NEW(link);
    head->value = i;
    GYRE_STORE(head->next, GYRE_LOAD(chain));
    GYRE_STORE(chain, head);
  }
  for (link *at = GYRE_LOAD(chain), *next; at; at = next) {
    for (next = GYRE_LOAD(at->next); next && next->value % KEPT_ONE_IN;)
      next = GYRE_LOAD(next->next);
    GYRE_STORE(at->next, next);
  }
  return unused;
}

int main(void) {
  pthread_t builder;
  if (gyre_thread_create(&builder, nullptr, build_and_thin, nullptr)) return 1;
  pthread_join(builder, nullptr);
  gyre_collect();
  long expected = 0;
  for (link *at = GYRE_LOAD(chain); at && at->value == expected; at = GYRE_LOAD(at->next)) {
    expected += KEPT_ONE_IN;
  }
  gyre_stats stats;
  gyre_get_stats(&stats);
  printf("intact up to %ld; %lu objects moved\n", expected, stats.objects_moved);
  return !(expected == LINKS && stats.objects_moved > LINKS / KEPT_ONE_IN / 2);
}
