// Loading and storing references. Every argument is evaluated once, and a value before its target.

#ifndef GYRE_FIELD_H_
#define GYRE_FIELD_H_

#include <gyre/barrier.h>
#include <gyre/field_type.h>

#define GYRE_UNIQUE_ GYRE_JOIN(gyre_value_, __COUNTER__)

// An ordinary pointer to the object, or NULL.
#define GYRE_LOAD(field) \
  ((GYRE_LOADED_TYPE_(field))gyre_use_word(gyre_read_word(&(field), GYRE_POINTER_KIND_(field))))

#define GYRE_STORE(field, value) GYRE_STORE_(field, value, GYRE_SITE_(#field), GYRE_UNIQUE_)
#define GYRE_STORE_(field, value, site, checked)                                      \
  __extension__({                                                                     \
    GYRE_CHECKED_VALUE_(checked, field, value);                                       \
    gyre_store_word(&(field), (uintptr_t)(checked), GYRE_POINTER_KIND_(field), site); \
  })

// Stores atomically, and returns what the field held.
#define GYRE_EXCHANGE(field, value) \
  GYRE_EXCHANGE_(field, value, GYRE_SITE_(#field), GYRE_UNIQUE_, GYRE_UNIQUE_)
#define GYRE_EXCHANGE_(field, value, site, checked, old)                                      \
  __extension__({                                                                             \
    GYRE_CHECKED_VALUE_(checked, field, value);                                               \
    GYRE_VALUE_TYPE_(field) old __attribute__((unused));                                      \
    old = (GYRE_VALUE_TYPE_(field))gyre_use_word(                                             \
        gyre_exchange_word(&(field), (uintptr_t)(checked), GYRE_POINTER_KIND_(field), site)); \
  })

// Stores atomically if the field refers to the same object as `expected`, and returns whether it
// did. Like GYRE_EXCHANGE, it is sequentially consistent.
#define GYRE_COMPARE_AND_SWAP(field, expected, value) \
  GYRE_COMPARE_AND_SWAP_(field, expected, value, GYRE_SITE_(#field), GYRE_UNIQUE_, GYRE_UNIQUE_)
#define GYRE_COMPARE_AND_SWAP_(field, expected, value, site, checked_expected, checked)       \
  __extension__({                                                                             \
    GYRE_CHECKED_VALUE_(checked_expected, field, expected);                                   \
    GYRE_CHECKED_VALUE_(checked, field, value);                                               \
    gyre_compare_and_swap_word(&(field), (uintptr_t)(checked_expected), (uintptr_t)(checked), \
                               GYRE_POINTER_KIND_(field), site);                              \
  })

// Keeps an object alive, and in place, at least until this point.
GYRE_INLINE void gyre_keep_alive(const void *object) {
  __asm__ __volatile__("" : : "r"(object) : "memory");
}

#endif  // GYRE_FIELD_H_
