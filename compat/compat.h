// What the parts of libgc's interface share.
//
// One lock guards all the tables here, and a cycle holds it from beginning to end. So the hooks
// find them whole, and a thread that holds it must not allocate from Gyre. The tables are in
// malloc's memory, where they keep nothing alive; the hooks only relink them.

#ifndef GYRE_COMPAT_COMPAT_H_
#define GYRE_COMPAT_COMPAT_H_

#define GYRE_IMPLEMENTATION
#include <gyre/gyre.h>

#define THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))
#define PEEK(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define POKE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

// Exports `name` for a function of this file, which ignores any further arguments. It is weak so
// that profilers show the other name.
#define ALIAS(name, target) GYRE_API typeof(target) name __attribute__((weak, alias(#target)))

// Exports GC_set_NAME and GC_get_NAME.
#define ACCESSORS(T, name, variable)                              \
  GYRE_API void GC_set_##name(T value) { POKE(variable, value); } \
  GYRE_API T GC_get_##name(void) { return PEEK(variable); }

// The same, with a variable GC_NAME that programs may also use directly.
#define VARIABLE(T, name, initial) \
  GYRE_API T GC_##name = initial;  \
  ACCESSORS(T, name, GC_##name)

// The same, with a variable of this file.
#define SETTING(T, name, initial) \
  static T name = initial;        \
  ACCESSORS(T, name, name)

enum { RESULT_SUCCESS, RESULT_DUPLICATE, RESULT_NO_MEMORY, RESULT_NOT_FOUND = 4 };
enum { KIND_ATOMIC, KIND_NORMAL, KIND_UNCOLLECTABLE, KIND_ATOMIC_UNCOLLECTABLE, KIND_FIRST_CUSTOM };

GYRE_API extern int GC_all_interior_pointers, GC_dont_gc;
GYRE_API extern uintptr_t GC_gc_no;

// Gyre adds a byte to most sizes. libgc does so only while it recognises interior pointers.
GYRE_INLINE size_t size_for_gyre(size_t bytes) {
  return bytes - (bytes && !GC_all_interior_pointers);
}

// allocate.c
GYRE_API void *GC_generic_malloc(size_t bytes, int kind);
void *compat_finish_allocation(void *object, size_t bytes);

// cycle.c
GYRE_API void GC_alloc_lock(void);
GYRE_API void GC_alloc_unlock(void);
GYRE_API int GC_expand_hp(size_t bytes);
void compat_join_cycles(void);

// finalizers.c
extern bool compat_finalizers_are_news;
void compat_announce_finalizers(void);
void compat_visit_finalizers(gyre_visitor *visitor);
void compat_queue_finalizers(void);
void compat_warn_of_cycles(void);

// kinds.c
void *compat_alloc_custom(size_t bytes, int kind);
int compat_kind_of_type(const gyre_traced_type *type);

// links.c
void compat_clear_short_links(void);
void compat_clear_long_links(void);
void compat_free_cleared_links(void);

// reports.c
void compat_warn(const char *format, uintptr_t argument);
[[noreturn]] void compat_stop(const char *call, const char *why);
void *compat_need(void *memory);  // Stops if malloc has failed.

// roots.c
void compat_visit_roots(gyre_visitor *visitor);
void compat_visit_static_data(gyre_visitor *visitor, const char *begin, const char *end);
bool compat_make_uncollectable(void *object);
bool compat_is_uncollectable(const void *object);
void compat_make_collectable(const void *object);

// statistics.c
void compat_note_end_of_cycle(void);
size_t compat_bytes_in_use(void);
GYRE_API size_t GC_get_heap_size(void);

// threads.c
GYRE_API int GC_register_my_thread(const void *stack_base);
void compat_adopt_first_thread(void);
void compat_enter_coroutine(void);
void compat_leave_coroutine(void);

#endif  // GYRE_COMPAT_COMPAT_H_
