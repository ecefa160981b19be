// What scanning a stack owes to AddressSanitizer and Valgrind. Neither has to be there.

#ifndef GYRE_CORE_THREADS_CHECKERS_H_
#define GYRE_CORE_THREADS_CHECKERS_H_

// AddressSanitizer may keep a function's variables in a frame on a fake stack, which the real stack
// or a register points into.
__attribute__((weak, visibility("default"))) void *__asan_get_current_fake_stack(void);
__attribute__((weak, visibility("default"))) void *__asan_addr_is_in_fake_stack(void *fake_stack,
                                                                                void *address,
                                                                                void **begin,
                                                                                void **end);

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_DISABLE_ERROR_REPORTING (void)0
#define VALGRIND_ENABLE_ERROR_REPORTING (void)0
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

#endif  // GYRE_CORE_THREADS_CHECKERS_H_
