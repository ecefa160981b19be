// An event, and its line in the Trace Event format.
//
// The file is a JSON array with an event on each line. The commas come first, so that the file
// lacks only its last bracket at any moment, and viewers accept that.

#ifndef GYRE_CORE_MONITOR_TRACE_EVENT_H_
#define GYRE_CORE_MONITOR_TRACE_EVENT_H_

#include "core/base/base.h"

enum { THREAD_NAME_SIZE = 16, MAX_EVENT_TEXT = 512 };

typedef enum { EVENT_SPAN, EVENT_BYTES, EVENT_THREAD_NAME } gyre_event_kind;

typedef struct {
  gyre_event_kind kind;
  pid_t thread;
  uint64_t time;
  union {
    struct {
      const char *name;  // A literal that needs no escapes.
      uint64_t amount;   // Nanoseconds or bytes.
    };
    char thread_name[THREAD_NAME_SIZE];  // Any bytes.
  };
} gyre_event;

#define TRACE_CLOSING "]\n"

// Each writes up to MAX_EVENT_TEXT bytes, and returns their end. A handler may call them.
char *gyre_format_trace_opening(char *text, pid_t process);
char *gyre_format_event(char *text, pid_t process, const gyre_event *event);

#endif  // GYRE_CORE_MONITOR_TRACE_EVENT_H_
