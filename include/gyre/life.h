// What keeps an object alive, and what happens when it dies.

#ifndef GYRE_LIFE_H_
#define GYRE_LIFE_H_

#include <gyre/field_type.h>

// Makes `count` fields outside the heap and static data into roots. Their objects may move.
#define GYRE_ADD_ROOTS(first, count) gyre_add_roots(first, count, GYRE_KIND_OF_(*(first)))

GYRE_BEGIN_DECLARATIONS

GYRE_API void gyre_add_roots(void *first, size_t count, gyre_field_kind kind);

// Any word of the range may point at or into an object, and pins it. Use the barriers on it.
GYRE_API void gyre_add_conservative_roots(void *begin, size_t bytes);

// Takes what was passed to either. The memory may be freed afterwards.
GYRE_API void gyre_remove_roots(void *begin);

// Counted. A retained object is alive, stays in place, and may be handed to any thread. Both take
// a pointer to or into an object, and do nothing with NULL. gyre_retain returns its argument.
GYRE_API void *gyre_retain(void *object);
GYRE_API void gyre_release(void *object);

// From now on the object never moves, though it can still die. Returns its argument.
GYRE_API void *gyre_make_immovable(void *object);

// The same for an object all its life, wherever it moves.
GYRE_API uint32_t gyre_identity_hash(const void *object);

// A key and a value. The value is alive only while the key is alive by some other path; once the
// key has died, both read as NULL.
typedef struct gyre_ephemeron gyre_ephemeron;
GYRE_API gyre_ephemeron *gyre_new_ephemeron(void *key, void *value);
GYRE_API void *gyre_ephemeron_key(const gyre_ephemeron *ephemeron);
GYRE_API void *gyre_ephemeron_value(const gyre_ephemeron *ephemeron);
GYRE_API void gyre_set_ephemeron_value(gyre_ephemeron *ephemeron, void *value);

// Calls `finalizer(object, data)` once, after the object has died and weak fields have let go of
// it. `data` is no reference. An object may have several finalizers; their order is not defined.
typedef void gyre_finalizer(void *object, void *data);
GYRE_API void gyre_add_finalizer(void *object, gyre_finalizer *finalizer, void *data);

// Runs the finalizers that are due, waits for those that other threads are running, and returns
// how many it ran itself.
GYRE_API size_t gyre_run_finalizers(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_LIFE_H_
