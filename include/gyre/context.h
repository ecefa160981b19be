// What the inline fast paths share with the library. Programs use none of it by name; a compiler
// that emits the fast paths itself gets these offsets and masks from <gyre/specification.h>.

#ifndef GYRE_CONTEXT_H_
#define GYRE_CONTEXT_H_

#include <gyre/port.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(__cplusplus) && defined(__STRICT_ANSI__) && __STDC_VERSION__ < 201112L
#error "Gyre's headers need C11 or later: compile with -std=c11"
#endif

#ifdef __cplusplus
#define GYRE_BEGIN_DECLARATIONS extern "C" {
#define GYRE_END_DECLARATIONS }
#define GYRE_STATIC_ASSERT static_assert
#else
#define GYRE_BEGIN_DECLARATIONS
#define GYRE_END_DECLARATIONS
#define GYRE_STATIC_ASSERT _Static_assert
#endif

#define GYRE_API __attribute__((visibility("default")))
#define GYRE_INLINE static inline __attribute__((always_inline, unused))
#define GYRE_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GYRE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define GYRE_JOIN_(a, b) a##b
#define GYRE_JOIN(a, b) GYRE_JOIN_(a, b)
#define GYRE_TEXT_(x) #x
#define GYRE_TEXT(x) GYRE_TEXT_(x)

GYRE_BEGIN_DECLARATIONS

typedef uintptr_t __attribute__((may_alias)) gyre_word;

// What a word of an object holds.
typedef enum gyre_field_kind {
  GYRE_KIND_DATA,
  GYRE_KIND_STRONG,  // GYRE_FIELD
  GYRE_KIND_TAGGED,  // gyre_tagged_field
  GYRE_KIND_WEAK,    // GYRE_WEAK_FIELD
} gyre_field_kind;

// Objects have no header. Each 16-byte granule of the heap has a side byte, which is 0 while the
// granule is free.
enum {
  GYRE_GRANULE_SHIFT = 4,
  GYRE_GRANULE = 1 << GYRE_GRANULE_SHIFT,
  GYRE_RING_ENTRIES = 128,
  GYRE_SIDE_KINDS = 0x0f,     // With DECLARED, the kinds of its two words.
  GYRE_SIDE_DECLARED = 0x10,  // A layout describes it.
  GYRE_SIDE_START = 0x20,     // An object starts here.
  GYRE_SIDE_LOCAL = 0x40,     // The object has been neither published nor promoted.
  GYRE_SIDE_QUIET = 0x80,     // Stores to its fields need no logging.
};

// One for each thread. Only that thread and its signal handlers write to it.
typedef struct gyre_context {
  void *ring_cursor;
  char *volatile bump;  // [bump, limit) is zeroed and free.
  char *limit;
  uintptr_t window_base;  // The addresses whose side bytes the fast paths may read.
  uintptr_t window_size;
  uintptr_t side_bias;          // Plus an address's granule number, the address of its side byte.
  uintptr_t old_granules;       // The window's granules, or 0 while a policy watches old objects.
  volatile uint32_t holds;      // While not 0, the collector's handshakes wait.
  volatile uint32_t attention;  // Something has waited for `holds` to fall to 0.
  volatile uint32_t logs_weak_reads;
  struct gyre_thread *thread;     // NULL until it is attached.
  struct gyre_thread *ready;      // The same, while the slow paths need do nothing first.
  const volatile uint8_t *sides;  // The window's side bytes.
} gyre_context;

GYRE_API void gyre_attend(void);

GYRE_INLINE gyre_context *gyre_get_context(void) { return (gyre_context *)gyre_port_context(); }

GYRE_INLINE void gyre_hold_handshakes(gyre_context *context) {
  context->holds = context->holds + 1;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

GYRE_INLINE void gyre_allow_handshakes(gyre_context *context) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  context->holds = context->holds - 1;
  if (GYRE_UNLIKELY(context->attention)) gyre_attend();
}

// Whether `address` is in the heap, and its side byte has all of `bits`.
GYRE_INLINE bool gyre_side_has(const gyre_context *context, const void *address, unsigned bits) {
  uintptr_t at = (uintptr_t)address;
  return GYRE_LIKELY(at - context->window_base < context->window_size) &&
         GYRE_LIKELY((*(volatile uint8_t *)(context->side_bias + (at >> GYRE_GRANULE_SHIFT)) &
                      bits) == bits);
}

GYRE_END_DECLARATIONS

#endif  // GYRE_CONTEXT_H_
