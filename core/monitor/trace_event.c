#include "core/monitor/trace_event.h"

#include <errno.h>

enum { MAX_PROCESS_NAME = 64 };

// Not printf, which follows the locale and needs much stack.
static char *put_number(char *text, const char *label, uint64_t number) {
  char digits[20], *first = digits + sizeof digits;
  do {
    *--first = (char)('0' + number % 10);
  } while (number /= 10);
  return mempcpy(stpcpy(text, label), first, digits + sizeof digits - first);
}

static char *put_microseconds(char *text, const char *label, uint64_t time) {
  text = put_number(text, label, time / MICROSECOND);
  char *end = put_number(text, "", MICROSECOND + time % MICROSECOND);
  *text = '.';  // Over the 1 that kept the fraction's zeros.
  return end;
}

// The length of the well-formed UTF-8 sequence of two or more bytes at `bytes`, or 0.
static size_t sequence_length(const uint8_t *bytes, size_t available) {
  static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (*bytes < 0xc0 || *bytes >= 0xf8) return 0;
  size_t length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
  uint32_t code = *bytes & 0x7f >> length;
  for (size_t i = 1; i < length; i++) {
    if (i == available || (bytes[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

// Ends an event that gives a name. A byte that is no part of a character becomes U+FFFD.
static char *put_name_argument(char *text, const char *name, size_t most) {
  text = stpcpy(text, ",\"args\":{\"name\":\"");
  const uint8_t *at = (const uint8_t *)name, *end = at + strnlen(name, most);
  for (size_t length; at < end; at += max_size(length, 1)) {
    if ((length = sequence_length(at, end - at))) {
      text = mempcpy(text, at, length);
    } else if (*at >= 0x80) {
      text = stpcpy(text, "\\ufffd");
    } else if (*at < ' ' || *at == '"' || *at == '\\' || *at == 0x7f) {
      text = stpcpy(text, "\\u00");
      *text++ = "0123456789abcdef"[*at / 16];
      *text++ = "0123456789abcdef"[*at % 16];
    } else {
      *text++ = (char)*at;
    }
  }
  return stpcpy(text, "\"}}\n");
}

static char *put_heading(char *text, const char *name, const char *phase, pid_t process,
                         pid_t thread) {
  text = stpcpy(stpcpy(text, "{\"name\":\""), name);
  text = stpcpy(stpcpy(text, "\",\"ph\":\""), phase);
  return put_number(put_number(text, "\",\"pid\":", process), ",\"tid\":", thread);
}

char *gyre_format_trace_opening(char *text, pid_t process) {
  text = put_heading(stpcpy(text, "[\n"), "process_name", "M", process, process);
  return put_name_argument(text, program_invocation_short_name, MAX_PROCESS_NAME);
}

char *gyre_format_event(char *text, pid_t process, const gyre_event *event) {
  *text++ = ',';
  if (event->kind == EVENT_THREAD_NAME) {
    text = put_heading(text, "thread_name", "M", process, event->thread);
    return put_name_argument(text, event->thread_name, THREAD_NAME_SIZE);
  }
  bool is_span = event->kind == EVENT_SPAN;
  text = put_heading(text, event->name, is_span ? "X" : "C", process, event->thread);
  text = put_microseconds(text, ",\"ts\":", event->time);
  if (is_span) return stpcpy(put_microseconds(text, ",\"dur\":", event->amount), "}\n");
  return stpcpy(put_number(text, ",\"args\":{\"bytes\":", event->amount), "}}\n");
}
