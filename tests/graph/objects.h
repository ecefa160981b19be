// The objects of the graph, in every shape that Gyre has. Each starts with its id, and so does each
// group of roots, which lets the same code read and write both.

#ifndef GYRE_TESTS_GRAPH_OBJECTS_H_
#define GYRE_TESTS_GRAPH_OBJECTS_H_

#include "tests/graph/model.h"
#include "tests/support/support.h"

typedef struct {
  uint64_t id;
} object;

#define ADDRESS_MASK (~(uintptr_t)TAG_MASK)

static inline size_t random_below(uint64_t *random, size_t limit) {
  EXPECT(limit, "there is nothing to pick from");
  return test_random(random) % limit;
}

// Each of these adds a record to the model.
object *new_random_object(uint64_t *random);
object *new_vector(size_t count);
object *new_ephemeron(object *key, object *value);
object *new_root_range(slot_kind kind, size_t count);
object *adopt_static_roots(object *roots, size_t count);

void delete_root_range(object *range);

// Frees the memory that traced objects have owned, once they are all dead.
void free_owned_memory(void);

gyre_word *slot_of(object *holder, size_t index);
gyre_field_kind field_kind_of(const record *holder, size_t index);

// NULL, if the object is of another shape.
gyre_ephemeron *ephemeron_of(object *holder);

// Checks the object's id and plain data, and returns its record.
record *check_intact(object *subject);

// Also checks that Gyre has not declared it dead.
record *check_alive(object *subject);

#endif  // GYRE_TESTS_GRAPH_OBJECTS_H_
