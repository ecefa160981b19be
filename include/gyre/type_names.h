// The names of types and fields, for heap snapshots. Objects have no header and allocation records
// nothing, so GYRE_LAYOUT leaves a description of its type in an ELF note, which only a snapshot
// reads. Define GYRE_NO_TYPE_NAMES to leave the notes out.

#ifndef GYRE_TYPE_NAMES_H_
#define GYRE_TYPE_NAMES_H_

#include <gyre/each.h>

enum { GYRE_NOTE_LAYOUT = 1, GYRE_NAME_PIECES = 5, GYRE_NAME_PIECE_BYTES = 7 };

// A note's descriptor is a gyre_noted_type, its members, and then the names of the type and of each
// member, each ending in a zero.
typedef struct __attribute__((packed)) gyre_noted_type {
  uint64_t size, members;
} gyre_noted_type;

typedef struct __attribute__((packed)) gyre_noted_member {
  uint64_t offset, count, kind;
  uint64_t target[GYRE_NAME_PIECES];  // The start of the T in its GYRE_FIELD(T), low byte first.
} gyre_noted_member;

#ifdef GYRE_NO_TYPE_NAMES

#define GYRE_SPELLING_(text)
#define GYRE_NOTE_(T, ...)

#else

#ifdef __cplusplus

extern "C++" {
template <typename Value>
constexpr uint64_t gyre_name_piece(int piece) {
  const char *at = __PRETTY_FUNCTION__;  // It has "Value = T*", and then "]" or ";".
  while (*at && *at++ != '=') {
  }
  uint64_t bytes = 0;
  for (int i = 0; *at && *++at && *at != '*' && i < (piece + 1) * GYRE_NAME_PIECE_BYTES; i++) {
    if (i / GYRE_NAME_PIECE_BYTES != piece) continue;
    bytes |= uint64_t{static_cast<unsigned char>(*at)} << i % GYRE_NAME_PIECE_BYTES * 8;
  }
  return bytes;
}
}

#define GYRE_TARGET_PIECE_(field, piece) gyre_name_piece<GYRE_VALUE_TYPE_(field)>(piece)

#else

// C cannot turn a type back into text, so a field's type carries its target's name along, as the
// lengths of arrays that are never made. Each compiler has one way to make a character a constant.
#ifdef __clang__
#define GYRE_CHARACTER_(text, index) (__builtin_constant_p(0) ? (unsigned char)(text)[index] : 0)
#else
#define GYRE_CHARACTER_(text, index) __builtin_strncmp((text) + (index), "", 1)
#endif
#define GYRE_BYTE_(text, piece, byte) \
  ((uint64_t)GYRE_CHARACTER_(text, (7 * (piece) + (byte)) % sizeof(text)) << 8 * (byte))
#define GYRE_PIECE_(text, piece)                                                            \
  char (*gyre_piece_##piece)[1 + (GYRE_BYTE_(text, piece, 0) | GYRE_BYTE_(text, piece, 1) | \
                                  GYRE_BYTE_(text, piece, 2) | GYRE_BYTE_(text, piece, 3) | \
                                  GYRE_BYTE_(text, piece, 4) | GYRE_BYTE_(text, piece, 5) | \
                                  GYRE_BYTE_(text, piece, 6))];
#define GYRE_SPELLING_(text)                                                            \
  __extension__ struct {                                                                \
    GYRE_PIECE_(text, 0)                                                                \
    GYRE_PIECE_(text, 1) GYRE_PIECE_(text, 2) GYRE_PIECE_(text, 3) GYRE_PIECE_(text, 4) \
  } *gyre_target;

#define GYRE_TARGET_PIECE_(field, piece) (sizeof *(field).gyre_target->gyre_piece_##piece - 1)

#endif

// AddressSanitizer would put gaps between the notes.
#ifdef __clang__
#define GYRE_UNPADDED_ no_sanitize("address"),
#else
#define GYRE_UNPADDED_
#endif

#define GYRE_NOTE_(T, ...)                                                                        \
  GYRE_NOTE_OF_(T, GYRE_EACH_COUNT(__VA_ARGS__), GYRE_TEXT(T) GYRE_EACH(GYRE_NAME_, __VA_ARGS__), \
                GYRE_EACH(GYRE_NOTED_MEMBER_, __VA_ARGS__))
#define GYRE_NOTE_OF_(T, count, names, ...)                                           \
  __extension__ __attribute__((GYRE_UNPADDED_ used, section(".note.gyre"),            \
                               aligned(4))) static const struct {                     \
    uint32_t gyre_header[3];                                                          \
    char gyre_owner[8];                                                               \
    gyre_noted_type gyre_type;                                                        \
    gyre_noted_member gyre_members[count];                                            \
    char gyre_names[sizeof(names)];                                                   \
  } GYRE_JOIN(gyre_note_of_, T) = {                                                   \
      {sizeof "Gyre",                                                                 \
       sizeof(gyre_noted_type) + (count) * sizeof(gyre_noted_member) + sizeof(names), \
       GYRE_NOTE_LAYOUT},                                                             \
      "Gyre",                                                                         \
      {sizeof(T), count},                                                             \
      {__VA_ARGS__},                                                                  \
      names};

#define GYRE_NAME_(T, member) "\0" #member
#define GYRE_NOTED_MEMBER_(T, member)                                                \
  {offsetof(T, member), GYRE_MEMBER_WORDS_(T, member), GYRE_MEMBER_KIND_(T, member), \
   GYRE_TARGET_OF_(GYRE_FIRST_FIELD_(((T *)0)->member))},
#define GYRE_TARGET_OF_(field)                                                               \
  {GYRE_TARGET_PIECE_(field, 0), GYRE_TARGET_PIECE_(field, 1), GYRE_TARGET_PIECE_(field, 2), \
   GYRE_TARGET_PIECE_(field, 3), GYRE_TARGET_PIECE_(field, 4)}

#endif

#endif  // GYRE_TYPE_NAMES_H_
