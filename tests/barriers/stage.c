#include "tests/barriers/stage.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

GYRE_LAYOUT(item);

static const char *description[2] = {"", ""};

void describe_case(const char *first, const char *second) {
  description[0] = first;
  description[1] = second;
}

void fail(const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: %s is false; %s %s\n", file, line, condition, description[0],
          description[1]);
  abort();
}

item *new_item(long number) {
  item *fresh = GYRE_NEW(item);
  *fresh = (item){number, ~number};
  return fresh;
}

bool is_item(const item *candidate, long number) {
  return candidate && candidate->number == number && candidate->complement == ~number;
}

typedef struct {
  item_field *slots;
} foreign;

static atomic_size_t foreign_traces;

static void trace_foreign(void *object, gyre_visitor *visitor) {
  foreign *self = object;
  foreign_traces++;
  for (size_t i = 0; self->slots && i < SLOTS; i++) GYRE_VISIT(visitor, self->slots[i]);
}

size_t foreign_trace_count(void) { return foreign_traces; }

static void free_slots(void *object, void *slots) {
  gyre_before_object_write(object);
  ((foreign *)object)->slots = nullptr;
  gyre_after_object_write(object);
  free(slots);
}

holder new_foreign_object(void) {
  static const gyre_traced_type type = {"foreign", trace_foreign};
  item_field *slots = calloc(SLOTS, sizeof *slots);
  CHECK(slots);
  foreign *fresh = gyre_alloc_traced(&type, sizeof *fresh);
  gyre_before_object_write(fresh);
  fresh->slots = slots;
  gyre_after_object_write(fresh);
  return (holder){fresh, slots};
}

// The marker reaches the holder only through a gate, whose trace callback can make it wait.
typedef struct {
  GYRE_FIELD(void) holder;
} gate;

static GYRE_FIELD(gate) the_gate;
static atomic_bool gate_is_shut;
static sem_t marker_has_arrived, gate_has_opened;

static void wait_for(sem_t *event) {
  while (sem_wait(event)) {
  }
}

static void trace_gate(void *object, gyre_visitor *visitor) {
  if (atomic_exchange(&gate_is_shut, false)) {
    sem_post(&marker_has_arrived);
    wait_for(&gate_has_opened);
  }
  GYRE_VISIT(visitor, ((gate *)object)->holder);
}

enum { LARGE_SLOTS = 5000 };
const char *const holder_names[] = {"in a small object", "at the end of a large array",
                                    "in a foreign object", "in static data"};
static holder_kind staged_kind;
static item_field static_slots[SLOTS];

static void build_stage(void *) {
  static const gyre_traced_type type = {"gate", trace_gate};
  gate *fresh = gyre_alloc_traced(&type, sizeof *fresh);
  if (staged_kind == FOREIGN_OBJECT) {
    holder made = new_foreign_object();
    gyre_add_finalizer(made.object, free_slots, made.slots);
    GYRE_STORE(fresh->holder, made.object);
  } else if (staged_kind != STATIC_DATA) {
    GYRE_STORE(fresh->holder,
               GYRE_NEW_FIELDS(item_field, staged_kind == LARGE_ARRAY ? LARGE_SLOTS : SLOTS));
  }
  GYRE_CLEAR_FIELDS(static_slots, SLOTS);
  GYRE_STORE(the_gate, fresh);
}

void set_stage(holder_kind kind) {
  staged_kind = kind;
  gyre_run_finalizers();
  call_and_scrub(build_stage, nullptr);
  gyre_collect_local();
  test_scrub_stack();
}

holder staged_holder(void) {
  void *object = GYRE_LOAD(GYRE_LOAD(the_gate)->holder);
  if (staged_kind == STATIC_DATA) return (holder){nullptr, static_slots};
  if (staged_kind == FOREIGN_OBJECT) return (holder){object, ((foreign *)object)->slots};
  return (holder){object,
                  (item_field *)object + (staged_kind == LARGE_ARRAY ? LARGE_SLOTS - SLOTS : 0)};
}

__attribute__((noinline)) void call_and_scrub(void (*call)(void *), void *argument) {
  void (*volatile opaque)(void *) = call;
  opaque(argument);
  test_scrub_stack();
}

static void *collect(void *unused) {
  test_collect();
  test_scrub_stack();
  return unused;
}

void collect_around(void (*call)(void *), void *argument) {
  if (test_plan() != GYRE_PLAN_CONCURRENT) {
    call_and_scrub(call, argument);
    collect(nullptr);
    return;
  }
  sem_init(&marker_has_arrived, 0, 0);
  sem_init(&gate_has_opened, 0, 0);
  test_scrub_stack();
  gate_is_shut = true;
  pthread_t collector;
  CHECK(!pthread_create(&collector, nullptr, collect, nullptr));
  wait_for(&marker_has_arrived);
  call_and_scrub(call, argument);
  sem_post(&gate_has_opened);
  pthread_join(collector, nullptr);
  test_scrub_stack();
}

void collect_young_and_reuse(void) {
  test_scrub_stack();
  gyre_collect_local();
  for (size_t i = 0; i < 16 << 10; i++) memset(GYRE_NEW(item), 0xff, sizeof(item));
}
