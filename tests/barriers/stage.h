// What the scenarios share: items, things that hold them, and a way to stop the marker halfway.

#ifndef GYRE_TESTS_BARRIERS_STAGE_H_
#define GYRE_TESTS_BARRIERS_STAGE_H_

#include "tests/barriers/scenarios.h"
#include "tests/support/support.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))
[[noreturn]] void fail(const char *condition, const char *file, int line);

// Failures name these.
void describe_case(const char *first, const char *second);

typedef struct {
  long number, complement;
} item;
typedef GYRE_FIELD(item) item_field;

item *new_item(long number);
bool is_item(const item *candidate, long number);

enum { SLOTS = 8 };

typedef enum { SMALL_OBJECT, LARGE_ARRAY, FOREIGN_OBJECT, STATIC_DATA, HOLDER_KINDS } holder_kind;
extern const char *const holder_names[HOLDER_KINDS];

typedef struct {
  void *object;  // NULL for static data.
  item_field *slots;
} holder;

// A foreign object keeps its slots in malloc's memory.
holder new_foreign_object(void);
size_t foreign_trace_count(void);

// Makes the one current holder, which is old and empty, and finds it again.
void set_stage(holder_kind kind);
holder staged_holder(void);

// Runs a cycle. Under the concurrent plan, `call` runs after this thread's stack and the roots have
// been scanned, and before the marker has seen the holder. Under the others, it runs first.
void collect_around(void (*call)(void *), void *argument);

// Collects young objects, and overwrites those that have died.
void collect_young_and_reuse(void);

// Runs `call`, and leaves none of its pointers on the stack.
void call_and_scrub(void (*call)(void *), void *argument);

#endif  // GYRE_TESTS_BARRIERS_STAGE_H_
