// What the interpreter asks of a garbage collector. A binding's header defines these inline:
//
//   value, slot                      a tagged word in a variable, and in an object or a root
//   get(slot *), set(slot *, value)  the only ways to read and write a slot
//   use(value)                       the address of a value's object
//   same(value, value)               eq?
//   LAYOUT(T, slots...), NEW(T), NEW_WITH_SLOTS(T, member, count), new_slots(count),
//   new_bytes(size) copy_slots(to, from, count), fill_slots(to, value, count) weak_slot,
//   new_weak_slots(count), get_weak(weak_slot *), set_weak(weak_slot *, object) foreign_type,
//   visitor, visit(visitor *, slot *) before_foreign_write(object), after_foreign_write(object)

#ifndef GYRE_EXAMPLES_SCHEME_MEMORY_H_
#define GYRE_EXAMPLES_SCHEME_MEMORY_H_

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// An odd word is an immediate. An even one is an object's address plus a tag, or zero.
enum { IMMEDIATE_BIT = 1, TAG_MASK = 15 };

#define INLINE static inline __attribute__((always_inline, unused))

#ifdef SCHEME_ON_LIBGC
#include "examples/scheme/binding_libgc.h"
#else
#include "examples/scheme/binding.h"
#endif

// Starts the collector, and calls `run` on a stack of that size. Returns false if it cannot.
bool run_with_collector(void *(*run)(void *), void *argument, size_t stack_bytes);

// Makes slots in memory from malloc into roots, for good.
void add_roots(slot *first, size_t count);

uint32_t identity_hash(const void *object);

// A foreign object keeps its slots in a buffer of its own. The second returns NULL on failure.
void *new_foreign(const foreign_type *type, size_t bytes);
slot *new_foreign_buffer(size_t count);
void free_foreign_buffer(slot *buffer);

// Finalizers run only inside run_finalizers.
void add_finalizer(void *object, void (*finalize)(void *object, void *data), void *data);
void run_finalizers(void);

void collect_garbage(void);
void print_statistics(FILE *file);

// The interpreter defines this, and the binding calls it.
[[noreturn]] void out_of_memory(void);

#endif  // GYRE_EXAMPLES_SCHEME_MEMORY_H_
