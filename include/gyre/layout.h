// Layouts: which words of a type are fields.

#ifndef GYRE_LAYOUT_H_
#define GYRE_LAYOUT_H_

#include <gyre/each.h>
#include <gyre/field_type.h>

GYRE_BEGIN_DECLARATIONS

// `count` adjacent fields of one kind, `offset` bytes into the type.
typedef struct gyre_field_run {
  size_t offset, count;
  gyre_field_kind kind;
} gyre_field_run;

// GYRE_LAYOUT makes one at compile time. A runtime may fill one in itself, with `first_kinds` 0.
typedef struct gyre_layout {
  const char *name;
  size_t size, alignment;
  const gyre_field_run *runs;  // Ends with a count of 0.
  uint64_t first_kinds;        // The kinds of the first 32 words, two bits each.
} gyre_layout;

GYRE_END_DECLARATIONS

// GYRE_LAYOUT(T, members...) names all the fields of T, which is a typedef name. A member is a
// field, an array of fields, or a path to one in a nested struct.
#define GYRE_LAYOUT(...)                                          \
  GYRE_EACH(GYRE_CHECK_MEMBER_, __VA_ARGS__)                      \
  GYRE_NOTE_(GYRE_FIRST_ARGUMENT_(__VA_ARGS__, end), __VA_ARGS__) \
  GYRE_LAYOUT_(GYRE_FIRST_ARGUMENT_(__VA_ARGS__, end), __VA_ARGS__)
#define GYRE_FIRST_ARGUMENT_(first, ...) first
#define GYRE_LAYOUT_OF(T) (&GYRE_JOIN(gyre_layout_of_, T))

#define GYRE_LAYOUT_(T, ...)                                                           \
  __attribute__((unused)) static const gyre_field_run GYRE_JOIN(                       \
      gyre_runs_of_, T)[] = {GYRE_EACH(GYRE_RUN_, __VA_ARGS__){0, 0, GYRE_KIND_DATA}}; \
  __attribute__((unused)) static const gyre_layout GYRE_JOIN(gyre_layout_of_, T) = {   \
      GYRE_TEXT(T), sizeof(T), __alignof__(T), GYRE_JOIN(gyre_runs_of_, T),            \
      GYRE_EACH(GYRE_FIRST_KINDS_, __VA_ARGS__) 0}

#define GYRE_MEMBER_KIND_(T, member) GYRE_KIND_OF_(GYRE_FIRST_FIELD_(((T *)0)->member))
#define GYRE_MEMBER_WORDS_(T, member) (sizeof(((T *)0)->member) / (sizeof(gyre_word)))
#define GYRE_RUN_(T, member) \
  {offsetof(T, member), GYRE_MEMBER_WORDS_(T, member), GYRE_MEMBER_KIND_(T, member)},
#define GYRE_CHECK_MEMBER_(T, member)                                                          \
  GYRE_STATIC_ASSERT(GYRE_MAY_BE_FIELDS_(((T *)0)->member),                                    \
                     #T "." #member                                                            \
                        " is in GYRE_LAYOUT, so it must be a GYRE_FIELD or an array of them"); \
  GYRE_STATIC_ASSERT(offsetof(T, member) % sizeof(gyre_word) == 0 && sizeof(T) % 8 == 0,       \
                     "a field must be aligned to 8 bytes");
#define GYRE_KINDS_BELOW_(word) ((word) < 32 ? ((uint64_t)1 << (2 * (word) % 64)) - 1 : UINT64_MAX)
#define GYRE_FIRST_KINDS_(T, member)                                            \
  ((UINT64_MAX / 3 * GYRE_MEMBER_KIND_(T, member)) &                            \
   GYRE_KINDS_BELOW_(offsetof(T, member) / 8 + GYRE_MEMBER_WORDS_(T, member)) & \
   ~GYRE_KINDS_BELOW_(offsetof(T, member) / 8)) |

// So that GYRE_NEW_ARRAY(double, n) works as it stands. They have no notes, as any bytes fit them.
GYRE_LAYOUT_(char, char);
GYRE_LAYOUT_(short, short);
GYRE_LAYOUT_(int, int);
GYRE_LAYOUT_(unsigned, unsigned);
GYRE_LAYOUT_(long, long);
GYRE_LAYOUT_(float, float);
GYRE_LAYOUT_(double, double);
GYRE_LAYOUT_(size_t, size_t);
GYRE_LAYOUT_(int8_t, int8_t);
GYRE_LAYOUT_(int16_t, int16_t);
GYRE_LAYOUT_(int32_t, int32_t);
GYRE_LAYOUT_(int64_t, int64_t);
GYRE_LAYOUT_(uint8_t, uint8_t);
GYRE_LAYOUT_(uint16_t, uint16_t);
GYRE_LAYOUT_(uint32_t, uint32_t);
GYRE_LAYOUT_(uint64_t, uint64_t);

#endif  // GYRE_LAYOUT_H_
