// What any layer may put in GYRE_TRACE's file. All but the first is async-signal-safe, keeps errno,
// and neither allocates nor takes a lock. The functions are in core/monitor.

#ifndef GYRE_CORE_BASE_TIMELINE_H_
#define GYRE_CORE_BASE_TIMELINE_H_

#include "core/base/os.h"
#include "core/base/settings.h"

// Opens the file, if the settings name one.
void gyre_start_trace(void);

// Writes the events that are waiting, unless another thread is doing so.
void gyre_flush_trace(void);

// The same for a process that is about to die, which waits for that other thread.
void gyre_save_trace(void);

void gyre_record_span(const char *name, uint64_t start, uint64_t end);

// What this thread did between two times. `name` is a literal. A thread's spans must nest.
GYRE_INLINE void trace_span(const char *name, uint64_t start, uint64_t end) {
  if (UNLIKELY(gyre_settings.trace)) gyre_record_span(name, start, end);
}

typedef struct {
  const char *name;
  uint64_t start;
} gyre_open_span;

GYRE_INLINE void close_span(const gyre_open_span *span) {
  if (UNLIKELY(span->start)) gyre_record_span(span->name, span->start, gyre_now());
}

// A span from here to the end of the block.
#define TRACE_SCOPE(name)                      \
  __attribute__((cleanup(close_span), unused)) \
  const gyre_open_span scope = {name, UNLIKELY(gyre_settings.trace) ? gyre_now() : 0}

#endif  // GYRE_CORE_BASE_TIMELINE_H_
