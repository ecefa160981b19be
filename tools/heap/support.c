#include "tools/heap/support.h"

#include <inttypes.h>
#include <locale.h>
#include <search.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <wchar.h>
#include <wctype.h>

enum { HUGE_PAGE = 2 << 20 };

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("gyre-heap: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(1);
}

static void *need(void *memory) {
  if (!memory) fail("out of memory");
  return memory;
}

// The large arrays are read in no order, and most of that time would go in page faults and walks.
static void *with_huge_pages(char *memory, size_t bytes) {
  size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
  if (bytes > 4 * (size_t)HUGE_PAGE) madvise(memory + skipped, bytes - skipped, MADV_HUGEPAGE);
  return memory;
}

void *allocate(size_t count, size_t size) {
  return with_huge_pages(need(calloc(count ? count : 1, size)), count * size);
}

void *grow(void *items, size_t *capacity, size_t size) {
  *capacity = *capacity ? 2 * *capacity : 4;
  return need(reallocarray(items, *capacity, size));
}

static uint32_t *slot_for(const numbering *self, const key *wanted) {
  uint64_t hash = 0;
  for (size_t i = 0; i < COUNT_OF(wanted->words); i++) {
    hash = (hash ^ hash >> 32 ^ wanted->words[i]) * 0x9e3779b97f4a7c15;
  }
  for (size_t i = hash >> 32;; i++) {
    uint32_t *slot = &self->slots[i & (self->capacity - 1)];
    if (!*slot || !memcmp(&self->keys.at[*slot - 1], wanted, sizeof *wanted)) return slot;
  }
}

uint32_t number_of(numbering *self, key wanted) {
  if (2 * self->keys.count >= self->capacity) {
    free(self->slots);
    self->capacity = self->capacity ? 2 * self->capacity : 64;
    self->slots = NEW(uint32_t, self->capacity);
    for (size_t i = 0; i < self->keys.count; i++) *slot_for(self, &self->keys.at[i]) = i + 1;
  }
  uint32_t *slot = slot_for(self, &wanted);
  if (!*slot) {
    APPEND(self->keys, wanted);
    *slot = self->keys.count;
  }
  return *slot - 1;
}

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

static const char *adopt(char *text) {
  static void *texts;
  const char *kept = *(const char **)need(tsearch(need(text), &texts, compare_texts));
  if (kept != text) free(text);
  return kept;
}

const char *intern(const char *text) { return adopt(strdup(text)); }

const char *format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text;
  if (vasprintf(&text, pattern, arguments) < 0) text = nullptr;
  va_end(arguments);
  return adopt(text);
}

// The others change the direction of the text around them.
static bool is_harmless(wchar_t character) {
  return iswprint(character) && !(character >= 0x202a && character <= 0x202e) &&
         !(character >= 0x2066 && character <= 0x2069);
}

const char *printable(const void *bytes, size_t count) {
  static bool knows_utf8;
  if (!knows_utf8) knows_utf8 = setlocale(LC_CTYPE, "C.UTF-8");
  char *text = NEW(char, 4 * count + 1), *out = text;
  for (const char *at = bytes, *end = at + count; at < end;) {
    wchar_t character;
    size_t length = mbrtowc(&character, at, end - at, &(mbstate_t){});
    if (length && length <= (size_t)(end - at) && is_harmless(character)) {
      out = mempcpy(out, at, length);
      at += length;
    } else {
      out += sprintf(out, "\\x%02x", (unsigned char)*at++);
    }
  }
  return adopt(text);
}

const char *printable_text(const char *text) { return printable(text, strlen(text)); }

const char *count_text(uint64_t count) {
  char text[32] = "", *at = &text[sizeof text - 1];
  for (int digits = 0; count || !digits; count /= 10, digits++) {
    if (digits && digits % 3 == 0) *--at = ',';
    *--at = (char)('0' + count % 10);
  }
  return intern(at);
}

const char *size_text(uint64_t bytes) {
  if (bytes < 1024) return format("%" PRIu64 " B", bytes);
  const char *unit = "KMGTPE";
  double size = (double)bytes / 1024;
  while (size >= 1023.95) size /= 1024, unit++;
  return format("%.1f %ciB", size, *unit);
}

const char *counted(uint64_t count, const char *noun) {
  return format("%s %s%s", count_text(count), noun, count == 1 ? "" : "s");
}

static int compare_weights(const void *a, const void *b, void *weights) {
  uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  int64_t x = ((int64_t *)weights)[first], y = ((int64_t *)weights)[second];
  return x != y ? (x < y) - (x > y) : (first > second) - (first < second);
}

uint32_t *heaviest_first(const int64_t *weights, size_t count) {
  uint32_t *order = NEW(uint32_t, count);
  for (size_t i = 0; i < count; i++) order[i] = i;
  qsort_r(order, count, sizeof *order, compare_weights, (void *)weights);
  return order;
}
