// Allocating, resizing and looking up objects.

#include <errno.h>
#include <stdckdint.h>
#include <string.h>

#include "compat/compat.h"

typedef void *out_of_memory_fn(size_t bytes);

static void *give_null([[maybe_unused]] size_t bytes) { return nullptr; }

VARIABLE(out_of_memory_fn *, oom_fn, give_null)
VARIABLE(int, all_interior_pointers, 1)

static __attribute__((noinline)) void *finish_slowly(void *object, size_t bytes) {
  compat_announce_finalizers();
  if (object) return object;
  compat_warn("GC Warning: no room in the heap for %lu bytes\n", bytes);
  errno = ENOMEM;
  return GC_oom_fn(bytes);
}

GYRE_INLINE void *finish(void *object, size_t bytes) {
  bool done = object && !PEEK(compat_finalizers_are_news);
  return GYRE_LIKELY(done) ? object : finish_slowly(object, bytes);
}

void *compat_finish_allocation(void *object, size_t bytes) { return finish(object, bytes); }

GYRE_API void *GC_malloc(size_t bytes) {
  return finish(gyre_alloc_conservative(size_for_gyre(bytes)), bytes);
}

GYRE_API void *GC_malloc_atomic(size_t bytes) {
  return finish(gyre_alloc_bytes(size_for_gyre(bytes)), bytes);
}

static void *uncollectable(void *object) {
  return object && compat_make_uncollectable(object) ? object : nullptr;
}

GYRE_API void *GC_malloc_uncollectable(size_t bytes) {
  return finish(uncollectable(gyre_alloc_conservative(bytes - !!bytes)), bytes);
}

GYRE_API void *GC_malloc_atomic_uncollectable(size_t bytes) {
  return finish(uncollectable(gyre_alloc_bytes(bytes - !!bytes)), bytes);
}

void *GC_generic_malloc(size_t bytes, int kind) {
  switch (kind) {
    case KIND_ATOMIC:
      return GC_malloc_atomic(bytes);
    case KIND_NORMAL:
      return GC_malloc(bytes);
    case KIND_UNCOLLECTABLE:
      return GC_malloc_uncollectable(bytes);
    case KIND_ATOMIC_UNCOLLECTABLE:
      return GC_malloc_atomic_uncollectable(bytes);
    default:
      return finish(compat_alloc_custom(size_for_gyre(bytes), kind), bytes);
  }
}

GYRE_API void *GC_generic_malloc_uncollectable(size_t bytes, int kind) {
  return uncollectable(GC_generic_malloc(bytes, kind));
}

// The inline free lists call this, with sizes that have their extra byte already.
GYRE_API void GC_generic_malloc_many(size_t bytes, int kind, void **list) {
  // First, since a finalizer may allocate from this very list.
  if (PEEK(compat_finalizers_are_news)) compat_announce_finalizers();
  if (kind == KIND_ATOMIC || kind == KIND_NORMAL) {
    gyre_alloc_chain(list, bytes, kind == KIND_NORMAL);
  } else {
    *list = GC_generic_malloc(bytes, kind);
  }
}

GYRE_API void *GC_malloc_many(size_t bytes) {
  void *list;
  GC_generic_malloc_many(bytes + (GC_all_interior_pointers && bytes < SIZE_MAX), KIND_NORMAL,
                         &list);
  return list;
}

// The result may point into a larger object.
GYRE_API void *GC_memalign(size_t alignment, size_t bytes) {
  if (alignment <= GYRE_GRANULE) return GC_malloc(bytes);
  size_t padded;
  char *object = GC_malloc(ckd_add(&padded, bytes, alignment) ? SIZE_MAX : padded);
  return object ? object + (alignment - (uintptr_t)object % alignment) % alignment : nullptr;
}

GYRE_API int GC_posix_memalign(void **result, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *object = GC_memalign(alignment, bytes);
  if (object) *result = object;
  return object ? 0 : ENOMEM;
}

GYRE_API char *GC_strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = GC_malloc_atomic(length + 1);
  if (!copy) return nullptr;
  copy[length] = 0;
  return memcpy(copy, text, length);
}

GYRE_API char *GC_strdup(const char *text) {
  return text ? GC_strndup(text, PTRDIFF_MAX) : nullptr;
}

// The memory comes back in the next cycle.
GYRE_API void GC_free(void *object) {
  if (object) compat_make_collectable(object);
}

GYRE_API void *GC_base(void *pointer) {
  gyre_object_info info;
  return gyre_inspect(pointer, &info) ? info.start : nullptr;
}

GYRE_API int GC_is_heap_ptr(const void *pointer) { return GC_base((void *)pointer) != nullptr; }

GYRE_API size_t GC_size(const void *object) {
  gyre_object_info info;
  return gyre_inspect(object, &info) ? info.bytes : 0;
}

static gyre_object_info expect_object(const void *pointer, const char *call) {
  gyre_object_info info;
  if (!gyre_inspect(pointer, &info)) compat_stop(call, "was given something that is no object");
  return info;
}

static int kind_of(const gyre_object_info *info) {
  if (info->type) return compat_kind_of_type(info->type);
  if (!compat_is_uncollectable(info->start)) return info->conservative ? KIND_NORMAL : KIND_ATOMIC;
  return info->conservative ? KIND_UNCOLLECTABLE : KIND_ATOMIC_UNCOLLECTABLE;
}

GYRE_API int GC_get_kind_and_size(const void *object, size_t *bytes) {
  gyre_object_info info = expect_object(object, __func__);
  if (bytes) *bytes = info.bytes;
  return kind_of(&info);
}

GYRE_API void *GC_realloc(void *old, size_t bytes) {
  if (!old) return GC_malloc(bytes);
  if (!bytes) {
    GC_free(old);
    return nullptr;
  }
  gyre_object_info info = expect_object(old, __func__);
  size_t room = info.bytes - (size_t)((char *)old - (char *)info.start);
  bool fits = size_for_gyre(bytes) < room;
  if (fits && bytes >= room / 2) {
    if (info.conservative || info.type) memset((char *)old + bytes, 0, room - bytes);
    return old;
  }
  // An object that grows by small steps must not be copied at each of them.
  size_t wanted = !fits && bytes < room + room / 8 ? room + room / 8 : bytes;
  void *resized = GC_generic_malloc(wanted, kind_of(&info));
  if (!resized) return nullptr;
  memcpy(resized, old, bytes < room ? bytes : room);
  GC_free(old);
  return resized;
}

ALIAS(GC_malloc_ignore_off_page, GC_malloc);
ALIAS(GC_malloc_stubborn, GC_malloc);
ALIAS(GC_malloc_atomic_ignore_off_page, GC_malloc_atomic);
ALIAS(GC_malloc_kind, GC_generic_malloc);
ALIAS(GC_malloc_kind_global, GC_generic_malloc);
ALIAS(GC_generic_malloc_ignore_off_page, GC_generic_malloc);
ALIAS(GC_generic_or_special_malloc, GC_generic_malloc);

ALIAS(GC_debug_malloc, GC_malloc);
ALIAS(GC_debug_malloc_ignore_off_page, GC_malloc);
ALIAS(GC_debug_malloc_replacement, GC_malloc);
ALIAS(GC_debug_malloc_atomic, GC_malloc_atomic);
ALIAS(GC_debug_malloc_atomic_ignore_off_page, GC_malloc_atomic);
ALIAS(GC_debug_malloc_uncollectable, GC_malloc_uncollectable);
ALIAS(GC_debug_malloc_atomic_uncollectable, GC_malloc_atomic_uncollectable);
ALIAS(GC_debug_strdup, GC_strdup);
ALIAS(GC_debug_strndup, GC_strndup);
ALIAS(GC_debug_realloc, GC_realloc);
ALIAS(GC_debug_realloc_replacement, GC_realloc);
ALIAS(GC_debug_free, GC_free);
