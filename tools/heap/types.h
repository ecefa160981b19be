// Naming objects. They have no headers, so an object's type is worked out from three things: the
// layouts that fit its shape and size, the declared type of a field that refers to it, and whether
// its own fields refer to what each of those layouts says they should.

#ifndef GYRE_TOOLS_HEAP_TYPES_H_
#define GYRE_TOOLS_HEAP_TYPES_H_

#include "tools/heap/fit.h"
#include "tools/heap/paths.h"

typedef struct {
  const layout *type;
  fit how;
} candidate;

// What is known of objects that are alike.
typedef struct {
  LIST(candidate) candidates;
  bool may_be_fields;   // An array of fields, with no layout.
  bool declared;        // A field's declared type has settled it.
  const char *element;  // What the fields of such an array seem to refer to, or NULL.
  uint32_t type;
} reading;

typedef struct {
  const char *name;
  uint64_t count, bytes;
} type_total;

typedef struct {
  const snapshot *heap;
  paths paths;
  LIST(type_total) types;
  LIST(reading) readings;
  uint32_t *reading_of;  // For each object.
  numbering type_numbers, reading_numbers, target_numbers;
  LIST(const char *) layout_stems;
  LIST(struct target) targets;
} typed_heap;

// NULL if no root leads to some object.
typed_heap *name_objects(const snapshot *heap);

// Those with the most bytes first. The last may have no objects.
uint32_t *types_by_size(const typed_heap *self);

static inline uint32_t type_of(const typed_heap *self, uint32_t index) {
  return self->readings.at[self->reading_of[index]].type;
}

static inline const char *type_name_of(const typed_heap *self, uint32_t index) {
  return self->types.at[type_of(self, index)].name;
}

// Such as ".next" or "[3].key"; or "[].key", unless `with_indices`.
const char *describe_edge(const typed_heap *self, uint32_t holder, const edge *reference,
                          bool with_indices);

// A number that is the same for those edges of a holder that differ only in their indices.
uint64_t edge_signature(const typed_heap *self, uint32_t holder, const edge *reference);

#endif  // GYRE_TOOLS_HEAP_TYPES_H_
