// A snapshot is taken by the collector, between cycles, with the world stopped:
//
// 1. The roots are listed, each with the best name that can be found for it.
// 2. All that they reach is noted in a bitmap of the snapshot's own. Unlike the tracer, this enters
//    local objects, and it changes nothing in the heap.
// 3. Those objects, the roots, the blocks and the program's layouts are encoded in memory.
// 4. The world goes on, and the file is written.
//
// A stopped thread may hold malloc's lock, so steps 1 to 3 use only the kernel's memory.

#ifndef GYRE_CORE_SNAPSHOT_SNAPSHOT_H_
#define GYRE_CORE_SNAPSHOT_SNAPSHOT_H_

#include "core/base/table.h"
#include "core/heap/object.h"
#include "core/snapshot/format.h"
#include "core/threads/thread.h"

// Symbols, frames and stacks are named by one more than their index, and 0 is none.
typedef struct {
  uintptr_t object;
  snapshot_root_kind kind;
  bool pins;
  uintptr_t address;  // Of the word, if it has one.
  size_t stack, frame, symbol;
  size_t detail;  // The offset in the symbol or the range, or a retain count.
} gyre_snapshot_root;

typedef struct {
  bool out_of_memory;
  bool has_hooks;  // The runtime's hooks may be called.
  gyre_vector sections[SECTION_COUNT];
  size_t records[SECTION_COUNT];
  gyre_vector record;  // The one that is being made.
  gyre_vector roots;
  gyre_vector symbols;
  size_t last_symbol;
  size_t bitmap_words;
  gyre_vector reached;         // A bit for each granule.
  gyre_vector reached_before;  // For each word of that, the bits in the earlier ones.
  gyre_vector pending;
  gyre_table last_by_key;  // Of the reached ephemerons, which are in `ephemerons`.
  gyre_vector ephemerons;
  gyre_table distinct;  // From a record's hash to its place in `places`.
  gyre_vector places;
} gyre_snapshot;

#define SNAPSHOT_PUSH(self, vector, T, ...) \
  ((void)(VECTOR_PUSH(vector, T, __VA_ARGS__) || ((self)->out_of_memory = true)))

// encode.c

void gyre_put_number(gyre_snapshot *self, gyre_vector *to, uint64_t number);

// These add to the record that is being made.
void gyre_record_number(gyre_snapshot *self, uint64_t number);
void gyre_record_text(gyre_snapshot *self, const char *text);

// Moves that record to a section, and returns its index there. The second finds an equal one, if
// there is one.
size_t gyre_end_record(gyre_snapshot *self, snapshot_section section);
size_t gyre_end_distinct_record(gyre_snapshot *self, snapshot_section section);

// symbols.c

typedef struct {
  size_t symbol, offset;
} gyre_place;

gyre_place gyre_place_of(gyre_snapshot *self, uintptr_t address);

// `address` is in the static thread-locals of the thread `handle`, or the place has no symbol.
gyre_place gyre_place_of_thread_local(gyre_snapshot *self, pthread_t handle, uintptr_t address);

// roots.c and stacks.c

void gyre_list_roots(gyre_snapshot *self);
void gyre_list_thread_roots(gyre_snapshot *self, const gyre_thread *thread);
void gyre_list_fibre_roots(void *snapshot, const gyre_fibre *fibre);
void gyre_encode_roots(gyre_snapshot *self);

// objects.c

// The object that a heap address keeps alive, if `thread` has it. That is NULL for shared memory.
uintptr_t gyre_object_kept_by(uintptr_t address, const gyre_thread *thread);

void gyre_reach_objects(gyre_snapshot *self);
void gyre_encode_objects(gyre_snapshot *self);
size_t gyre_index_of_object(const gyre_snapshot *self, uintptr_t object);

// types.c

void gyre_encode_layouts(gyre_snapshot *self);
size_t gyre_encode_shape(gyre_snapshot *self, uintptr_t object);

// file.c

// Returns 0 or an errno.
int gyre_save_snapshot(const gyre_snapshot *self, const char *path);

#endif  // GYRE_CORE_SNAPSHOT_SNAPSHOT_H_
