// What the API fuzzer's heap should hold. Objects are known here by number, never by address.

#ifndef GYRE_TESTS_FUZZ_MODEL_H_
#define GYRE_TESTS_FUZZ_MODEL_H_

#include <stddef.h>
#include <stdint.h>

enum { MAX_CELLS = 512, LINKS = 4, ARRAY_LINKS = 8, ROOTS = 4 };

// 0 is NULL.
typedef uint16_t cell_id;

typedef struct {
  cell_id links[LINKS], array[ARRAY_LINKS];
  size_t array_length;  // 0, or at least ARRAY_LINKS. The rest of the array stays NULL.
  cell_id tagged, weak, key, value;
  uintptr_t immediate;  // In the tagged field, while `tagged` is 0.
  uintptr_t pinned_at;  // Disguised, once it is immovable.
  uint32_t hash;
  bool is_declared, is_hashed;
  unsigned finalizers;  // That have yet to run.
} model_cell;

typedef struct {
  cell_id locals[ROOTS], statics[ROOTS], range[ROOTS], retained[ROOTS];
  cell_id last;
  model_cell cells[MAX_CELLS];
} model_heap;

extern model_heap model;

// Whether the roots lead to a cell, by strong fields and the values of keys that they lead to.
bool model_reaches(cell_id id);

#endif  // GYRE_TESTS_FUZZ_MODEL_H_
