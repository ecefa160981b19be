// Reads that are checked against the model, and writes that change it too. The caller holds the
// locks of the objects whose slots these use.

#ifndef GYRE_TESTS_GRAPH_ACCESS_H_
#define GYRE_TESTS_GRAPH_ACCESS_H_

#include "tests/graph/objects.h"

typedef enum {
  BY_OPERATION,  // The store, copy or fill that has its barrier built in.
  BY_FIELD,      // The others are plain writes between a "before" and an "after".
  BY_OBJECT,
  BY_SLICE,
  MECHANISM_COUNT,
} mechanism;

// One value, as the heap holds it and as the model does.
typedef struct {
  uintptr_t word;
  model_value model;
} value;

// A value that a slot of this kind can hold: `target`, which may be NULL, or an immediate.
value value_for(slot_kind kind, object *target, uint64_t *random);

// Returns the object that `word` refers to, or NULL. The word has come from the slot.
object *check_word(object *holder, size_t index, uintptr_t word);

// These two also read an ephemeron's key and value. The first does not use what it returns.
uintptr_t record_slot(object *holder, size_t index);
object *read_slot(object *holder, size_t index);

// The slots of a range are adjacent and of one kind, unless there is just one.
void fill_slots(mechanism by, object *holder, size_t first, size_t count, value filling);
void copy_slots(mechanism by, object *to, size_t to_first, object *from, size_t from_first,
                size_t count);

#endif  // GYRE_TESTS_GRAPH_ACCESS_H_
