// A snapshot in memory. Every index in it has been checked, and all its text is printable and
// interned.

#ifndef GYRE_TOOLS_HEAP_SNAPSHOT_H_
#define GYRE_TOOLS_HEAP_SNAPSHOT_H_

#include "core/snapshot/format.h"
#include "tools/heap/support.h"

// Adjacent fields of one kind. Both numbers count words.
typedef struct {
  uint64_t first, count;
  unsigned kind;
} run;

typedef struct {
  const char *name, *target;
  run words;
} member;

typedef struct {
  const char *name;
  uint64_t size;
  LIST(member) members;  // In order of place.
} layout;

typedef struct {
  uint64_t kind;
  const char *name;
  LIST(run) runs;
} shape;

typedef struct {
  uint64_t address, size;
  uint32_t first_edge;
  uint32_t shape : 28, flags : 4;
} object;

typedef struct {
  uint32_t target;
  uint32_t slot : 29, kind : 3;  // The slot is one more than the word's number, or 0 if unknown.
} edge;

typedef struct {
  const char *name, *module;
  uint64_t offset;
} symbol;

typedef struct {
  const symbol *function;  // NULL for code that is in no file.
  uint64_t offset;
} frame;

typedef struct {
  uint64_t thread, fibre;
  const char *thread_name;
  const frame *frames, *frames_end;
} stack;

typedef struct {
  uint32_t object;
  bool pins;
  uint64_t kind, address, detail;
  const stack *stack;  // Each of these three may be NULL.
  const frame *frame;
  const symbol *symbol;
} root;

typedef struct {
  const char *program, *plan;
  uint64_t process, time, base, block_size;
  uint64_t bytes;  // Of all the objects.
  LIST(uint8_t) blocks;
  LIST(layout) layouts;
  LIST(shape) shapes;
  uint32_t object_count;
  object *objects;  // In order of address. One more ends the last one's edges.
  LIST(edge) edges;
  LIST(symbol) symbols;
  LIST(frame) frames;
  LIST(stack) stacks;
  LIST(root) roots;
} snapshot;

// Returns NULL, or why the bytes are refused.
const char *parse_snapshot(snapshot *self, const uint8_t *bytes, size_t count);

// Exits if the file cannot be read or is refused. "-" is standard input.
snapshot *load_snapshot(const char *path);

#define FOR_EACH_EDGE(each, heap, index)                                                    \
  for (const edge *each = &(heap)->edges.at[(heap)->objects[index].first_edge],             \
                  *each##_end = &(heap)->edges.at[(heap)->objects[(index) + 1].first_edge]; \
       (each) < each##_end; (each)++)

static inline bool keeps_alive(const edge *reference) { return reference->kind != EDGE_WEAK; }

#endif  // GYRE_TOOLS_HEAP_SNAPSHOT_H_
