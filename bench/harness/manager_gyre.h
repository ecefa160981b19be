#ifndef GYRE_BENCH_HARNESS_MANAGER_GYRE_H_
#define GYRE_BENCH_HARNESS_MANAGER_GYRE_H_

#include <gyre/gyre.h>

#define FIELD GYRE_FIELD
#define LAYOUT GYRE_LAYOUT
#define STORE_FIELD GYRE_STORE
#define NEW GYRE_NEW
#define NEW_FLEX GYRE_NEW_FLEX
#define NEW_FIELDS GYRE_NEW_FIELDS
#define NEW_WITH_FIELDS GYRE_NEW_WITH_FIELDS
#define NEW_BYTES GYRE_NEW_BYTES
#define GROW_BYTES gyre_resize_bytes
#define GROW_FIELDS GYRE_RESIZE_FIELDS
#define COPY_FIELDS GYRE_COPY_FIELDS
#define FREE(object) ((void)(object))
#define FREES_BY_HAND false
#define CREATE_THREAD gyre_thread_create

#if defined(BENCH_PLAIN_LOADS)

// Safe only because plain_loads.c turns concurrent compaction off.
#define LOAD_FIELD(field) ((GYRE_VALUE_TYPE_(field))(*(const gyre_word *)&(field)))

#elif defined(BENCH_CONDITIONAL_LOADS)

#include "bench/harness/conditional_loads.h"
#define LOAD_FIELD(field) ((GYRE_VALUE_TYPE_(field))load_conditionally(&(field)))

#else

#define LOAD_FIELD GYRE_LOAD

#endif

#endif  // GYRE_BENCH_HARNESS_MANAGER_GYRE_H_
