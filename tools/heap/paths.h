// For each object, one path from a root. Lasting roots come before those of threads, and those of
// a rank give the shortest paths that they can.

#ifndef GYRE_TOOLS_HEAP_PATHS_H_
#define GYRE_TOOLS_HEAP_PATHS_H_

#include "tools/heap/snapshot.h"

typedef struct {
  uint32_t holder;  // NONE if a root refers to the object.
  uint32_t by;      // The holder's edge, or that root.
} step;

typedef struct {
  uint32_t *order;  // Every object, each after its holder.
  step *steps;
  bool is_complete;  // It is, unless the snapshot is damaged.
} paths;

paths find_paths(const snapshot *heap);

// Such as "static field cache".
const char *describe_root(const root *self);

// The same with no offset or address, so that it is the same for like roots.
const char *describe_root_briefly(const root *self);

// Such as "parse()", or "server+0x1c2f0" if it has no name.
const char *describe_frame(const frame *self);

#endif  // GYRE_TOOLS_HEAP_PATHS_H_
