// The fast half of the binding to Gyre; memory.h says what a binding is. SCHEME_STAGE picks how
// much it tells Gyre, as in docs/embedding.md:
//
//   1. Nothing. Objects are scanned conservatively.
//   2. Layouts and write barriers.
//   3. The read barrier too.

#ifndef GYRE_EXAMPLES_SCHEME_BINDING_H_
#define GYRE_EXAMPLES_SCHEME_BINDING_H_

#include <gyre/gyre.h>
#include <string.h>

#ifndef SCHEME_STAGE
#define SCHEME_STAGE 3
#endif

typedef gyre_ref value;
typedef gyre_tagged_field slot;
typedef gyre_traced_type foreign_type;
typedef gyre_visitor visitor;

INLINE void *new_bytes(size_t size) { return GYRE_NEW_BYTES(size); }
INLINE void visit(visitor *tracer, slot *at) { GYRE_VISIT(tracer, *at); }

// A store with no barrier.
INLINE void set_raw(slot *at, value v) { *(volatile gyre_word *)at = v.bits; }

// Allocation and writing.
#if SCHEME_STAGE >= 2

#define LAYOUT GYRE_LAYOUT
#define NEW GYRE_NEW
#define NEW_WITH_SLOTS GYRE_NEW_WITH_FIELDS

INLINE slot *new_slots(size_t count) { return GYRE_NEW_FIELDS(slot, count); }
INLINE void set(slot *at, value v) { GYRE_STORE_REF(*at, v); }
INLINE void copy_slots(slot *to, slot *from, size_t count) { GYRE_COPY_FIELDS(to, from, count); }
INLINE void fill_slots(slot *to, value v, size_t count) { GYRE_FILL_FIELDS(to, v, count); }
INLINE void before_foreign_write(void *object) { gyre_before_object_write(object); }
INLINE void after_foreign_write(void *object) { gyre_after_object_write(object); }

#else

#define NEW_SCANNED gyre_alloc_conservative
#include "examples/scheme/plain_writes.h"

#endif

// Reading.
#if SCHEME_STAGE >= 3

INLINE value get(const slot *at) { return GYRE_RECORD(*at); }
INLINE void *use(value v) { return gyre_use(&v, ~(uintptr_t)TAG_MASK); }
INLINE bool same(value a, value b) { return gyre_same(a, b); }

#else

INLINE value get(const slot *at) { return (value){*(const volatile gyre_word *)at}; }
INLINE void *use(value v) { return (void *)(v.bits & ~(uintptr_t)TAG_MASK); }
INLINE bool same(value a, value b) { return a.bits == b.bits; }

#endif

// No scan can guess that a word is weak, so every stage declares these.
typedef GYRE_WEAK_FIELD(char) weak_slot;

INLINE weak_slot *new_weak_slots(size_t count) { return GYRE_NEW_FIELDS(weak_slot, count); }
INLINE void *get_weak(const weak_slot *at) { return GYRE_LOAD(*at); }
INLINE void set_weak(weak_slot *at, void *object) { GYRE_STORE(*at, object); }

#endif  // GYRE_EXAMPLES_SCHEME_BINDING_H_
