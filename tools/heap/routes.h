// A route is what paths share if they differ only in indices, and in how often they go round a list
// or a tree. It holds no address, so snapshots that are given one table share its numbers.

#ifndef GYRE_TOOLS_HEAP_ROUTES_H_
#define GYRE_TOOLS_HEAP_ROUTES_H_

#include "tools/heap/types.h"

typedef struct {
  const char *last_step, *type;
  uint32_t before, depth;
  uint32_t same_as;
} route;

// All zero is empty.
typedef struct {
  numbering numbers;
  LIST(route) list;
} routes;

// Adds those of the heap, and returns each object's.
uint32_t *find_routes(routes *self, const typed_heap *typed);
void free_routes(routes *self);

// Such as "static field server .buckets[].user -> char[]".
const char *describe_route(const routes *self, uint32_t number);

#endif  // GYRE_TOOLS_HEAP_ROUTES_H_
