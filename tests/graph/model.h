// What the graph should be. The model lives in malloc's memory and names objects by id, so it keeps
// nothing alive and is not touched when they move.

#ifndef GYRE_TESTS_GRAPH_MODEL_H_
#define GYRE_TESTS_GRAPH_MODEL_H_

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// A field's value with an id in place of the address: zero, an odd immediate, or an id and a tag.
typedef uint64_t model_value;
enum { TAG_BITS = 4, TAG_MASK = (1 << TAG_BITS) - 1 };

static inline uint64_t id_in(model_value value) { return value & 1 ? 0 : value >> TAG_BITS; }

typedef enum {
  SLOT_STRONG,
  SLOT_TAGGED,
  SLOT_WEAK,
  SLOT_AMBIGUOUS,  // Its tag is an offset into the object.
  SLOT_KEY,        // Of an ephemeron, whose value is the next slot.
  SLOT_VALUE,
} slot_kind;

typedef struct {
  const char *name;
  size_t first, stride;  // Where the slots are, in bytes.
  size_t period;         // The kinds repeat after this many slots.
  slot_kind kinds[4];
  bool is_root;     // It is outside the heap.
  bool owns_slots;  // They are in malloc's memory, where only a trace callback finds them.
} shape;

typedef struct {
  const shape *shape;
  size_t count, payload;  // Of slots, and of the bytes of plain data after them.
  model_value *slots;     // These three are under the record's lock.
  uint32_t hash;
  bool has_hash;
  atomic_bool dead;  // Gyre has said so, by clearing a reference or by running a finalizer.
  atomic_uint finalizers_added, finalizers_run;
  bool reachable;  // As of model_find_reachable.
} record;

static inline slot_kind kind_of(const record *holder, size_t index) {
  return holder->shape->kinds[index % holder->shape->period];
}

#define EXPECT(condition, ...) ((condition) ? (void)0 : model_fail(#condition, __VA_ARGS__))
[[noreturn]] void model_fail(const char *condition, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Forgets every record.
void model_reset(void);

// Ids start at 1.
uint64_t model_add(const shape *shape, size_t count, size_t payload);
uint64_t model_last_id(void);
record *model_record(uint64_t id);

// Makes a change to the heap and the same change to the model one step. The ids may be equal.
void model_lock(uint64_t a, uint64_t b);
void model_unlock(uint64_t a, uint64_t b);

// Sets every record's `reachable`, while no thread changes the graph.
void model_find_reachable(const uint64_t *roots, size_t count);

#endif  // GYRE_TESTS_GRAPH_MODEL_H_
