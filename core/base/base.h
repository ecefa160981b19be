// What every part of the library includes.

#ifndef GYRE_CORE_BASE_BASE_H_
#define GYRE_CORE_BASE_BASE_H_

#define GYRE_IMPLEMENTATION
#include <gyre/gyre.h>
#include <string.h>

#include "core/base/atomic.h"

#define LIKELY GYRE_LIKELY
#define UNLIKELY GYRE_UNLIKELY
#define NOINLINE __attribute__((noinline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Handlers use these, and the other models may allocate on a first access.
#define THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))

// For code that reads stacks and other memory that it does not own.
#define READS_ANY_MEMORY __attribute__((no_sanitize("address", "thread")))

// If gcc is forced to inline into such code, it leaves the callee's variables poisoned for ever.
#ifdef __SANITIZE_ADDRESS__
#undef GYRE_INLINE
#define GYRE_INLINE static inline __attribute__((unused))
#endif

constexpr size_t KIB = 1 << 10;
constexpr size_t MIB = 1 << 20;
constexpr uint64_t MICROSECOND = 1000;
constexpr uint64_t MILLISECOND = 1000 * MICROSECOND;
constexpr uint64_t SECOND = 1000 * MILLISECOND;

// A call, to pass through an interface that takes one argument.
typedef struct {
  void (*run)(void *);
  void *argument;
} gyre_job;

// Runs the body with `bit` as the index of each set bit of `mask`, lowest first.
#define FOR_EACH_BIT(bit, mask)                                                              \
  for (uint64_t bit##_rest = (mask), bit; bit##_rest && ((bit) = lowest_bit(bit##_rest), 1); \
       bit##_rest &= bit##_rest - 1)

// Runs the body with `run` as the mask of each run of ones in `mask`, lowest first.
#define FOR_EACH_RUN(run, mask) \
  for (uint64_t run##_rest = (mask), run; ((run) = lowest_run(run##_rest)); run##_rest &= ~(run))

GYRE_INLINE size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
GYRE_INLINE size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
GYRE_INLINE size_t clamp_size(size_t size, size_t low, size_t high) {
  return max_size(low, min_size(size, high));
}

GYRE_INLINE uintptr_t align_down(uintptr_t value, size_t power) { return value & ~(power - 1); }
GYRE_INLINE uintptr_t align_up(uintptr_t value, size_t power) {
  return align_down(value + power - 1, power);
}

GYRE_INLINE unsigned lowest_bit(uint64_t mask) { return (unsigned)__builtin_ctzll(mask); }
GYRE_INLINE unsigned count_bits(uint64_t mask) { return (unsigned)__builtin_popcountll(mask); }

// `count` ones from bit `first`. The count is 1 to 64.
GYRE_INLINE uint64_t bit_run(size_t first, size_t count) {
  return UINT64_MAX >> (64 - count) % 64 << first;
}

// The lowest run of ones in a mask.
GYRE_INLINE uint64_t lowest_run(uint64_t mask) { return mask & ~(mask + (mask & -mask)); }

// The bits of `mask` at which `count` ones start.
GYRE_INLINE uint64_t run_starts(uint64_t mask, size_t count) {
  for (size_t have = 1; have < count;) {
    size_t step = min_size(have, count - have);
    mask &= mask >> step;
    have += step;
  }
  return mask;
}

// For addresses that the program never held. memcpy would leave dozens of them in vector registers
// that the thread may never use again, and there they would be roots. It copies upwards.
GYRE_INLINE void copy_addresses(uintptr_t *to, const uintptr_t *from, size_t count) {
  for (size_t i = 0; i < count; i++) STORE_RELAXED(to + i, LOAD_RELAXED(from + i));
}

GYRE_INLINE uint64_t hash_word(uint64_t word) {
  word = (word ^ word >> 32) * 0x9e3779b97f4a7c15;
  word = (word ^ word >> 29) * 0x9e3779b97f4a7c15;
  return word ^ word >> 32;
}

#endif  // GYRE_CORE_BASE_BASE_H_
