// The fast half of the binding to libgc, which the benchmarks compare with Gyre.

#ifndef GYRE_EXAMPLES_SCHEME_BINDING_LIBGC_H_
#define GYRE_EXAMPLES_SCHEME_BINDING_LIBGC_H_

#define GC_THREADS
#include <gc.h>
#include <string.h>

// gcc can hide a loop's only pointer from any conservative collector. Gyre's header says this too.
#ifndef __clang__
#pragma GCC optimize("no-ivopts")
#endif

typedef struct {
  uintptr_t bits;
} value;

typedef struct {
  uintptr_t word;
} slot;

// libgc scans foreign objects like any other, and never calls `trace`.
typedef struct visitor visitor;
typedef struct {
  const char *name;
  void (*trace)(void *object, visitor *tracer);
} foreign_type;

INLINE void visit(visitor *tracer, slot *at) { (void)tracer, (void)at; }

INLINE void *new_bytes(size_t size) { return memset(GC_MALLOC_ATOMIC(size), 0, size); }
INLINE void set_raw(slot *at, value v) { at->word = v.bits; }
INLINE value get(const slot *at) { return (value){at->word}; }
INLINE void *use(value v) { return (void *)(v.bits & ~(uintptr_t)TAG_MASK); }
INLINE bool same(value a, value b) { return a.bits == b.bits; }

#define NEW_SCANNED GC_MALLOC
#include "examples/scheme/plain_writes.h"

// With one thread and no incremental marking, a disappearing link can be read with no lock.
typedef void *weak_slot;

INLINE weak_slot *new_weak_slots(size_t count) { return new_bytes(count * sizeof(weak_slot)); }
INLINE void *get_weak(const weak_slot *at) { return *at; }

INLINE void set_weak(weak_slot *at, void *object) {
  *at = object;
  GC_general_register_disappearing_link(at, object);
}

#endif  // GYRE_EXAMPLES_SCHEME_BINDING_LIBGC_H_
