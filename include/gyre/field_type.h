// The types of fields. They are not pointers to the compiler, so a forgotten barrier does not
// compile. This is the one place where C and C++ differ.

#ifndef GYRE_FIELD_TYPE_H_
#define GYRE_FIELD_TYPE_H_

#include <gyre/context.h>
#include <gyre/type_names.h>

#define GYRE_TAGGED_MESSAGE_ "a tagged field needs GYRE_RECORD, or a store whose name ends in _REF"

#ifdef __cplusplus

extern "C++" {
template <typename Value, int Kind>
struct gyre_field {
  typedef Value gyre_value_type;
  gyre_field() = default;
  gyre_field(const gyre_field &) = delete;
  gyre_field &operator=(const gyre_field &) = delete;
  union {
    Value gyre_value[1];
    char gyre_kind[Kind];
  };
};

template <typename Value, int Kind>
Value gyre_value_of(const gyre_field<Value, Kind> &);
template <typename Value, int Kind>
const gyre_field<Value, Kind> &gyre_first_of(const gyre_field<Value, Kind> &);
template <typename Value, int Kind>
const gyre_field<Value, Kind> &gyre_first_of(const gyre_field<Value, Kind> *);

template <typename Other>
char gyre_size_if_pointer_(const Other &);
template <typename Target>
Target *gyre_size_if_pointer_(Target *const &);

template <int Kind>
struct gyre_untagged_ {
  static_assert(Kind != GYRE_KIND_TAGGED, GYRE_TAGGED_MESSAGE_);
  char gyre_kind[Kind];
};
template <typename Value, int Kind>
gyre_untagged_<Kind> gyre_untagged_of_(const gyre_field<Value, Kind> &);
}

#define GYRE_FIELD_OF_(Value, kind, name) gyre_field<Value, kind>
#define GYRE_VALUE_TYPE_(field) decltype(gyre_value_of(field))
#define GYRE_LOADED_TYPE_(field) GYRE_VALUE_TYPE_(field)
#define GYRE_POINTER_KIND_(field) GYRE_KIND_OF_(gyre_untagged_of_(field))
#define GYRE_MAY_BE_FIELDS_(member) (sizeof gyre_size_if_pointer_(member) == 1)
#define GYRE_FIRST_OF_(member) gyre_first_of(member)
#define GYRE_FIRST_FIELD_(member) GYRE_FIRST_OF_(member)
#define GYRE_CHECKED_VALUE_(name, field, value) GYRE_VALUE_TYPE_(field) name = (value)

#else

// The constant member forbids assignment, also of any struct that holds the field.
#define GYRE_FIELD_OF_(Value, kind, name) \
  struct {                                \
    union {                               \
      Value const gyre_value[1];          \
      char gyre_kind[kind];               \
      GYRE_SPELLING_(name)                \
    };                                    \
  }
#define GYRE_VALUE_TYPE_(field) __typeof__((void)0, (field).gyre_value[0])
#define GYRE_IS_POINTER_(value) (__builtin_classify_type(value) == __builtin_classify_type(""))
#define GYRE_IS_STRUCT_(value) \
  (__builtin_classify_type(*(__typeof__(value) *)0) == __builtin_classify_type(*(gyre_context *)0))
#define GYRE_IS_ARRAY_(value) \
  (!__builtin_types_compatible_p(__typeof__(value), __typeof__((void)0, value)))

// These come first in a macro, so that the compiler's first error says what is wrong.
#define GYRE_CHECK_FIELD_(field)                                                                  \
  _Static_assert(GYRE_IS_STRUCT_(field), "this needs a GYRE_FIELD, not a pointer or an address"); \
  _Static_assert(GYRE_KIND_OF_(field) != GYRE_KIND_TAGGED, GYRE_TAGGED_MESSAGE_)
#define GYRE_LOADED_TYPE_(field) \
  __typeof__(__extension__({     \
    GYRE_CHECK_FIELD_(field);    \
    (GYRE_VALUE_TYPE_(field))0;  \
  }))
#define GYRE_POINTER_KIND_(field) GYRE_KIND_OF_(field)

// After a layout's assertion has failed, the stand-in field saves pages of further errors.
#define GYRE_FIRST_OF_(member) (*__builtin_choose_expr(GYRE_IS_ARRAY_(member), member, &(member)))
#define GYRE_MAY_BE_FIELDS_(member) GYRE_IS_STRUCT_(GYRE_FIRST_OF_(member))
#define GYRE_FIRST_FIELD_(member)                                            \
  __builtin_choose_expr(GYRE_MAY_BE_FIELDS_(member), GYRE_FIRST_OF_(member), \
                        *(gyre_tagged_field *)0)

#if __STDC_VERSION__ >= 202311L
#define GYRE_NULLPTR_AS_NULL_(name) _Generic(name, __typeof__(nullptr): (void *)0, default: name)
#else
#define GYRE_NULLPTR_AS_NULL_(name) name
#endif

#define GYRE_SAME_TARGET_(a, b) __builtin_types_compatible_p(__typeof__(*(a)), __typeof__(*(b)))

// Compilers let some bad conversions pass with a warning, so the conversion is checked here.
#define GYRE_CHECKED_VALUE_(name, field, value)                                                 \
  GYRE_CHECK_FIELD_(field);                                                                     \
  __auto_type name = __extension__({                                                            \
    __auto_type GYRE_GIVEN_ = (value);                                                          \
    GYRE_NULLPTR_AS_NULL_(GYRE_GIVEN_);                                                         \
  });                                                                                           \
  _Static_assert(GYRE_IS_POINTER_(name),                                                        \
                 "the value must be a pointer or NULL; read a field with GYRE_LOAD");           \
  _Static_assert(GYRE_SAME_TARGET_(name, (field).gyre_value[0]) ||                              \
                     GYRE_SAME_TARGET_(name, (void *)0) ||                                      \
                     GYRE_SAME_TARGET_((field).gyre_value[0], (void *)0),                       \
                 "a GYRE_FIELD(T) takes a T *, and this value has another type");               \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), void *) ||                      \
                     __builtin_types_compatible_p(__typeof__(1 ? (field).gyre_value[0] : name), \
                                                  GYRE_VALUE_TYPE_(field)),                     \
                 "a GYRE_FIELD(T) takes a T *, and this value has other qualifiers")

#endif

#define GYRE_KIND_OF_(field) ((gyre_field_kind)sizeof((field).gyre_kind))

// The outermost macro makes the text, so that a GYRE_LOAD in it appears as it was written.
#define GYRE_SITE_(text) text " at " __FILE__ ":" GYRE_TEXT(__LINE__)

// A reference to a T, or NULL. In C each use is a new type: give it a name with typedef to declare
// a field `extern`, to pass it by address or to allocate an array of them.
#define GYRE_FIELD(T) GYRE_FIELD_OF_(__typeof__(T) *, GYRE_KIND_STRONG, #T)

// A reference that does not keep its object alive, and reads as NULL once that has died.
#define GYRE_WEAK_FIELD(T) GYRE_FIELD_OF_(__typeof__(T) *, GYRE_KIND_WEAK, #T)

// A reference with tag bits, or an immediate, as gyre_options.tagging tells them apart.
typedef GYRE_FIELD_OF_(struct gyre_tagged_value *, GYRE_KIND_TAGGED, "") gyre_tagged_field;

// The macros' variables. Where one macro is inside another they hide each other, and -Wshadow is
// silent only on names from a system header.
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif
#define GYRE_GIVEN_ gyre_given_
#define GYRE_VALUE_ gyre_value_
#define GYRE_OLD_ gyre_old_

#endif  // GYRE_FIELD_TYPE_H_
