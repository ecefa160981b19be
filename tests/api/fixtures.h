// Heaps in known states. While a heap stays this small, no cycle starts unless a case asks for one.

#ifndef GYRE_TESTS_API_FIXTURES_H_
#define GYRE_TESTS_API_FIXTURES_H_

#include "tests/api/cases.h"
#include "tests/support/support.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct cell cell;
typedef GYRE_FIELD(cell) cell_field;
struct cell {
  cell_field next;
  long value;
};
GYRE_LAYOUT(cell, next);

extern cell_field root;

bool is_emulated(void);
bool is_filled(const void *memory, int byte, size_t bytes);

// Unlike libc's sleeps, this is no blocking region: the thread still answers its own handshakes.
void nap(long microseconds);

cell *new_cell(long value);

// The values count down from `length` to 1.
cell *new_list(long length);
void check_list(cell *list, long length);

// Fills a few blocks with garbage and some survivors, which makes them worth compacting.
void scatter(void);

// Runs `call` on a thread that leaves no pointer behind.
void elsewhere(void (*call)(void));

// The same, amid such blocks, so that the next collection moves what `build` allocates.
void build_sparsely(void (*build)(void));

// Puts a list at `root` in that way.
void plant_list(long length);

// Collects, and checks that objects moved if the plan moves any. In a large heap a background cycle
// may get there first, so the second counts from `objects_moved` as it was earlier.
void collect_and_move(void);
void collect_and_move_since(uint64_t before);

// What a field holds, disguised, and read so that no copy stays on this thread's stack.
uintptr_t peek(const void *field);

// Stores NULL in the same way.
void forget(cell_field *field);

// Moves the object that `field` refers to, and returns what the field held before.
gyre_ref move_target(const void *field);

// Writes a field with no barrier, as if the collector had missed it.
void make_stale(void *field, gyre_ref old);

// Watches one object through a weak field.
void watch(void *object);
bool watched_is_alive(void);

#endif  // GYRE_TESTS_API_FIXTURES_H_
