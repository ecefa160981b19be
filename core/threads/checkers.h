// What Gyre owes to the sanitizers and Valgrind. None of them has to be there.

#ifndef GYRE_CORE_THREADS_CHECKERS_H_
#define GYRE_CORE_THREADS_CHECKERS_H_

#include <ucontext.h>

#include "core/base/base.h"

#define IF_LINKED __attribute__((weak, visibility("default")))

// AddressSanitizer may keep a function's variables in a frame on a fake stack, which the real stack
// or a register points into. A thread has one, and so has a fibre whose switches it is told of.
IF_LINKED void *__asan_get_current_fake_stack(void);
IF_LINKED void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address, void **begin,
                                             void **end);

// Not for a handler: it may enter the dynamic linker.
GYRE_INLINE void *current_fake_stack(void) {
  return UNLIKELY(__asan_get_current_fake_stack) ? __asan_get_current_fake_stack() : nullptr;
}

// LeakSanitizer does not look for pointers in memory that Gyre has mapped.
IF_LINKED void __lsan_register_root_region(const void *begin, size_t bytes);
IF_LINKED void __lsan_ignore_object(const void *pointer);

GYRE_INLINE void show_to_leak_checker(uintptr_t begin, uintptr_t end) {
  if (__lsan_register_root_region) __lsan_register_root_region((void *)begin, end - begin);
}

GYRE_INLINE void excuse_from_leak_check(const void *pointer) {
  if (UNLIKELY(__lsan_ignore_object)) __lsan_ignore_object(pointer);
}

// ThreadSanitizer checks the collector's threads against one another. It understands neither fences
// nor dependent loads, so a thread is left out while it has ignored races more than heeded them.
#ifdef GYRE_CHECK_RACES
GYRE_INLINE bool has_uninformed_race_checker(void) { return false; }
void gyre_ignore_races(void);
void gyre_heed_races(void);
void gyre_ignore_races_for_life(void);
void gyre_ignore_races_in_handler(void);
// It also holds a signal back until its next call, when the signal's context is out of date.
#define REFRESH_CONTEXT(context) \
  ucontext_t current_context;    \
  getcontext(&current_context);  \
  (context) = &current_context
#else
IF_LINKED void __tsan_init(void);
GYRE_INLINE bool has_uninformed_race_checker(void) { return __tsan_init; }
GYRE_INLINE void gyre_ignore_races(void) {}
GYRE_INLINE void gyre_heed_races(void) {}
GYRE_INLINE void gyre_ignore_races_for_life(void) {}
GYRE_INLINE void gyre_ignore_races_in_handler(void) {}
#define REFRESH_CONTEXT(context) (void)0
#endif

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_DISABLE_ERROR_REPORTING (void)0
#define VALGRIND_ENABLE_ERROR_REPORTING (void)0
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#define VALGRIND_STACK_REGISTER(lowest, highest) 0
#define VALGRIND_STACK_DEREGISTER(id) (void)(id)
#endif

#endif  // GYRE_CORE_THREADS_CHECKERS_H_
