// The trace's file. Each process has its own, and only ever appends whole lines to it.
//
// The caller blocks signals. All but the first may be called in a handler.

#ifndef GYRE_CORE_MONITOR_TRACE_FILE_H_
#define GYRE_CORE_MONITOR_TRACE_FILE_H_

#include "core/base/base.h"

// It is fatal if the file cannot be written, unless that is because another process has it.
void gyre_open_trace_file(void);

// If that fails, says why, and takes nothing more.
void gyre_append_to_trace(const char *text, const char *end);

// Waits for the appends that have begun, until `deadline`, and ends the array.
void gyre_close_trace_file(uint64_t deadline);

// If the setting gives the child a file, it opens that when it has something to write. So one that
// only calls exec leaves none.
void gyre_leave_trace_file_to_parent(void);

#endif  // GYRE_CORE_MONITOR_TRACE_FILE_H_
