// Fatal errors, warnings and their backtraces.

#ifndef GYRE_CORE_BASE_REPORT_H_
#define GYRE_CORE_BASE_REPORT_H_

#include <ucontext.h>

#include "core/base/base.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum { GYRE_MESSAGE_SIZE = 512 };

// Writes "gyre: ", the text and a newline to standard error. A handler may call it.
PRINTF_LIKE(1) void gyre_print(const char *format, ...);

// Prints the message and a backtrace, and aborts.
[[noreturn]] PRINTF_LIKE(1) void gyre_fatal(const char *format, ...);

// The same for handlers: the backtrace is that of `context`.
[[noreturn]] PRINTF_LIKE(2) void gyre_fatal_in_handler(ucontext_t *context, const char *format,
                                                       ...);

// Runs the program's hook, so the caller must hold no lock and no handshake.
void gyre_emit_warning(gyre_warning warning, const char *message);

// True only the first time it is given a site.
bool gyre_is_first_warning_at(const void *site);

// Runs the program's handler, or is fatal. The caller holds no lock and no handshake.
PRINTF_LIKE(2) void gyre_out_of_memory(size_t bytes, const char *format, ...);

// For a call that has no way to fail.
[[noreturn]] void gyre_no_memory_for(const char *purpose);

#endif  // GYRE_CORE_BASE_REPORT_H_
