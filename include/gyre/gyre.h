// Gyre: a concurrent, compacting garbage collector. Programs include this header and no other.

#ifndef GYRE_GYRE_H_
#define GYRE_GYRE_H_

#include <gyre/alloc.h>
#include <gyre/bulk.h>
#include <gyre/control.h>
#include <gyre/fibres.h>
#include <gyre/field.h>
#include <gyre/layout.h>
#include <gyre/life.h>
#include <gyre/ref.h>
#include <gyre/runtime.h>
#include <gyre/snapshot.h>
#include <gyre/specification.h>
#include <gyre/statistics.h>
#include <gyre/threads.h>

// gcc's induction-variable pass can replace a loop's only pointer to an array by one that lies far
// outside it, where no collector would recognise it.
#if !defined(__clang__) && !defined(GYRE_IMPLEMENTATION)
#pragma GCC optimize("no-ivopts")
#endif

#endif  // GYRE_GYRE_H_
