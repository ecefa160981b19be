// What a plan needs of a binding, as data; docs/barriers.md shows the code to emit from it.

#ifndef GYRE_SPECIFICATION_H_
#define GYRE_SPECIFICATION_H_

#include <gyre/alloc.h>
#include <gyre/bulk.h>
#include <gyre/control.h>

GYRE_BEGIN_DECLARATIONS

typedef enum gyre_operation {
  GYRE_OPERATION_STORE,  // To a field or an array element.
  GYRE_OPERATION_ATOMIC,
  GYRE_OPERATION_BULK_WRITE,
  GYRE_OPERATION_FOREIGN_WRITE,
  GYRE_OPERATION_READ,
  GYRE_OPERATION_WEAK_READ,
  GYRE_OPERATION_COUNT,
} gyre_operation;

enum {
  GYRE_MECHANISM_FIELD = 1,
  GYRE_MECHANISM_OBJECT = 2,
  GYRE_MECHANISM_SLICE = 4,
  GYRE_MECHANISM_RECORDING_READ = 8,
  GYRE_MECHANISM_WEAK_READ = 16,
};

typedef struct gyre_barrier_need {
  unsigned mechanisms;  // Any one of these will do. If 0, the operation needs no barrier.
  bool before, after;   // For a write, the halves that must be called.
} gyre_barrier_need;

// The same for every plan. Each member is one word, and offsets are from gyre_get_context().
typedef struct gyre_fast_paths {
  size_t ring_cursor_offset;
  uintptr_t ring_wrap_mask;  // The next cursor is (cursor + 8) & ring_wrap_mask.
  size_t bump_offset, limit_offset;
  size_t window_base_offset, window_size_offset, side_bias_offset;
  size_t holds_offset, attention_offset, logs_weak_reads_offset;  // Of 32-bit numbers.
  size_t granule_shift;
  uintptr_t field_quiet_mask;  // Side bits that excuse a field write from logging.
  uintptr_t bulk_quiet_mask;   // Side bits that together excuse an object or slice write.
  void *(*alloc_slow)(const gyre_layout *layout);
  void (*store_slow)(void *field, uintptr_t value, gyre_field_kind kind, const char *site);
  uintptr_t (*read_weak_slow)(const void *field);
  void (*log_slice)(void *first, size_t count, gyre_field_kind kind, gyre_moment moment);
  void (*log_object)(void *object, gyre_moment moment);
  void (*attend)(void);
} gyre_fast_paths;

typedef struct gyre_specification {
  const char *plan_name;
  gyre_barrier_need needs[GYRE_OPERATION_COUNT];
  const gyre_fast_paths *fast_paths;
} gyre_specification;

// For GYRE_PLAN_DEFAULT, that of the plan in force.
GYRE_API const gyre_specification *gyre_get_specification(gyre_plan_id plan);

// Writes the side bytes that a new object of `layout` needs, one for each granule, and returns
// their number; or 0, if only gyre_alloc_slow can allocate it.
GYRE_API size_t gyre_get_side_bytes(const gyre_layout *layout,
                                    uint8_t side[(int)GYRE_MAX_INLINE_SIZE / GYRE_GRANULE]);

GYRE_END_DECLARATIONS

#endif  // GYRE_SPECIFICATION_H_
