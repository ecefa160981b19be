// A mutator in assembly, as a JIT would emit it. It includes none of Gyre's headers and names none
// of its symbols: all that it knows comes from the specification. It lives in test_support/.

#ifndef GYRE_ARCH_TEST_MUTATOR_H_
#define GYRE_ARCH_TEST_MUTATOR_H_

// Offsets in gyre_fast_paths.
#define PATH_RING_CURSOR_OFFSET 0
#define PATH_RING_WRAP_MASK 8
#define PATH_BUMP_OFFSET 16
#define PATH_LIMIT_OFFSET 24
#define PATH_WINDOW_BASE_OFFSET 32
#define PATH_WINDOW_SIZE_OFFSET 40
#define PATH_SIDE_BIAS_OFFSET 48
#define PATH_HOLDS_OFFSET 56
#define PATH_ATTENTION_OFFSET 64
#define PATH_LOGS_WEAK_READS_OFFSET 72
#define PATH_GRANULE_SHIFT 80
#define PATH_FIELD_QUIET_MASK 88
#define PATH_BULK_QUIET_MASK 96
#define PATH_ALLOC_SLOW 104
#define PATH_STORE_SLOW 112
#define PATH_READ_WEAK_SLOW 120
#define PATH_LOG_SLICE 128
#define PATH_ATTEND 144

// Offsets in gyre_test_binding.
#define BINDING_PATHS 0
#define BINDING_CONTEXT 8
#define BINDING_LAYOUT 16
#define BINDING_GRANULES 24
#define BINDING_SIDE 32

// Offsets in a cell of a list.
#define CELL_NUMBER 0
#define CELL_NEXT 24

#define KIND_STRONG 1
#define MOMENT_BEFORE 0
#define MOMENT_AFTER 1

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

typedef struct {
  const void *paths;
  void *context;       // The calling thread's.
  const void *layout;  // A cell's, and what gyre_get_side_bytes says of it.
  size_t granules;
  uint8_t side[16];
} gyre_test_binding;

// These take the addresses of fields, and return references that have not had the use step.

// Allocates a cell, and puts it at the front of the list.
void gyre_test_push(const gyre_test_binding *binding, void *list, long number);

// Adds up the numbers of a list.
long gyre_test_sum(const gyre_test_binding *binding, const void *list);

uintptr_t gyre_test_read_weak(const gyre_test_binding *binding, const void *field);

// Writes `word` to one or more fields, between the two halves of the slice barrier.
void gyre_test_fill(const gyre_test_binding *binding, void *first, size_t count, uintptr_t word);

// All that code, which goes through references with no use step.
extern const char gyre_test_mutator_begin[], gyre_test_mutator_end[];

#endif  // __ASSEMBLER__

#endif  // GYRE_ARCH_TEST_MUTATOR_H_
