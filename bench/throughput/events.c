// A simulation's queue of events, in a pairing heap. Each event that is due schedules another.

#include "bench/harness/manager.h"

enum { STEPS_PER_EVENT = 16, MAX_DELAY = 1 << 24 };

typedef struct event {
  FIELD(struct event) child, sibling;
  uint64_t time, subject;
} event;
LAYOUT(event, child, sibling);

static event *meld(event *a, event *b) {
  if (!a || !b) return a ? a : b;
  event *first = b->time < a->time ? b : a, *second = first == a ? b : a;
  STORE_FIELD(second->sibling, LOAD_FIELD(first->child));
  STORE_FIELD(first->child, second);
  return first;
}

static event *detach(event **list) {
  event *first = *list;
  if (first) {
    *list = LOAD_FIELD(first->sibling);
    STORE_FIELD(first->sibling, nullptr);
  }
  return first;
}

static event *meld_all(event *list) {
  event *pairs = nullptr, *heap = nullptr;
  while (list) {
    event *first = detach(&list), *pair = meld(first, detach(&list));
    STORE_FIELD(pair->sibling, pairs);
    pairs = pair;
  }
  while (pairs) heap = meld(heap, detach(&pairs));
  return heap;
}

static uint64_t simulate(long pending, [[maybe_unused]] int threads) {
  uint64_t random = 1, now = 0, sum = 0;
  event *heap = nullptr;
  for (long step = 0; step < pending * STEPS_PER_EVENT; step++) {
    event *next = NEW(event);
    next->time = now + 1 + skewed_below(&random, MAX_DELAY);
    next->subject = step;
    heap = meld(heap, next);
    if (step < pending) continue;
    event *due = heap;
    heap = meld_all(LOAD_FIELD(due->child));
    now = due->time;
    sum = mix(sum, due->subject);
    FREE(due);
  }
  return sum;
}

WORKLOAD(simulate, .name = "events", .part = "throughput", .unit = "pending events",
         .sizes = {2000, 30000, 200000})
