// Loading and storing references. Every argument is evaluated once, and a value before its target.

#ifndef GYRE_FIELD_H_
#define GYRE_FIELD_H_

#include <gyre/barrier.h>
#include <gyre/field_type.h>

// An ordinary pointer to the object, or NULL.
#define GYRE_LOAD(field) \
  ((GYRE_LOADED_TYPE_(field))gyre_use_word(gyre_read_word(&(field), GYRE_POINTER_KIND_(field))))

#define GYRE_STORE(field, value)                                                 \
  __extension__({                                                                \
    GYRE_CHECKED_VALUE_(GYRE_VALUE_, field, value);                              \
    gyre_store_word(&(field), (uintptr_t)GYRE_VALUE_, GYRE_POINTER_KIND_(field), \
                    GYRE_SITE_(#field));                                         \
  })

// Stores atomically, and returns what the field held.
#define GYRE_EXCHANGE(field, value)                                                        \
  __extension__({                                                                          \
    GYRE_CHECKED_VALUE_(GYRE_VALUE_, field, value);                                        \
    GYRE_VALUE_TYPE_(field) GYRE_OLD_ __attribute__((unused));                             \
    GYRE_OLD_ = (GYRE_VALUE_TYPE_(field))gyre_use_word(gyre_exchange_word(                 \
        &(field), (uintptr_t)GYRE_VALUE_, GYRE_POINTER_KIND_(field), GYRE_SITE_(#field))); \
  })

// Stores atomically if the field refers to the same object as `expected`, and returns whether it
// did. Like GYRE_EXCHANGE, it is sequentially consistent.
#define GYRE_COMPARE_AND_SWAP(field, expected, value)                                  \
  __extension__({                                                                      \
    GYRE_CHECKED_VALUE_(GYRE_OLD_, field, expected);                                   \
    GYRE_CHECKED_VALUE_(GYRE_VALUE_, field, value);                                    \
    gyre_compare_and_swap_word(&(field), (uintptr_t)GYRE_OLD_, (uintptr_t)GYRE_VALUE_, \
                               GYRE_POINTER_KIND_(field), GYRE_SITE_(#field));         \
  })

// Keeps an object alive, and in place, at least until this point.
GYRE_INLINE void gyre_keep_alive(const void *object) {
  __asm__ __volatile__("" : : "r"(object) : "memory");
}

#endif  // GYRE_FIELD_H_
