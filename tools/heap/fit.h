// Which allocation calls could have made an object of some shape and size.

#ifndef GYRE_TOOLS_HEAP_FIT_H_
#define GYRE_TOOLS_HEAP_FIT_H_

#include "tools/heap/snapshot.h"

// From the closest to the loosest.
typedef enum { FIT_SINGLE, FIT_ARRAY, FIT_WITH_FIELDS, FIT_FLEX, FIT_NONE } fit;

fit fit_of(const layout *type, const shape *form, uint64_t size);

// GYRE_NEW_FIELDS.
bool is_array_of_fields(const shape *form, uint64_t size);

// The member that holds a word of one element, or NULL.
const member *member_at(const layout *type, uint64_t word);

#endif  // GYRE_TOOLS_HEAP_FIT_H_
