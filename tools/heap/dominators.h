// An object dominates those that every path from a root reaches through it. It retains them: they
// would die with it.

#ifndef GYRE_TOOLS_HEAP_DOMINATORS_H_
#define GYRE_TOOLS_HEAP_DOMINATORS_H_

#include "tools/heap/snapshot.h"

// The objects are numbered from 1, each after its dominator. 0 stands for all the roots together.
typedef struct {
  uint32_t *object;
  uint32_t *dominator;  // The nearest one's number.
  uint64_t *retained;   // Bytes, with its own.
} dominator_tree;

// Every object must be reachable.
dominator_tree find_dominators(const snapshot *heap);

#endif  // GYRE_TOOLS_HEAP_DOMINATORS_H_
