#include "examples/wordindex/words.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { MAX_CHARACTER_BYTES = 4 };

typedef struct {
  FILE *file;
  enum { UTF_8, UTF_16_LITTLE, UTF_16_BIG } encoding;
  size_t at, end;
  unsigned char bytes[16384];
} reader;

// Returns how many bytes are ready: a whole character's worth, unless the file ends first.
static size_t fill(reader *self) {
  size_t left = self->end - self->at;
  if (left >= MAX_CHARACTER_BYTES) return left;
  memmove(self->bytes, self->bytes + self->at, left);
  self->at = 0;
  self->end = left + fread(self->bytes + left, 1, sizeof self->bytes - left, self->file);
  return self->end;
}

static wint_t take_utf8(reader *self, size_t left) {
  const unsigned char *first = self->bytes + self->at;
  wchar_t character = *first;
  size_t length = *first < 0x80 ? 1 : mbrtowc(&character, (char *)first, left, &(mbstate_t){});
  self->at += length <= left ? length : 1;
  return length <= left ? (wint_t)character : *first;
}

static wint_t take_utf16_unit(reader *self) {
  wint_t first = self->bytes[self->at++], second = self->bytes[self->at++];
  return self->encoding == UTF_16_BIG ? first << 8 | second : second << 8 | first;
}

static wint_t take_character(reader *self) {
  size_t left = fill(self);
  if (self->encoding == UTF_8) return left ? take_utf8(self, left) : WEOF;
  if (left < 2) return WEOF;
  wint_t unit = take_utf16_unit(self);
  if ((unit & 0xfc00) != 0xd800 || left < 4) return unit;
  return 0x10000 + ((unit & 0x3ff) << 10 | (take_utf16_unit(self) & 0x3ff));
}

static bool is_in_word(wint_t character) {
  return iswalnum(character) || character == '_' ||
         (character >= 0x80 && iswctype(character, wctype("combining")));
}

static size_t put_utf8(char *to, wint_t character) {
  *to = (char)character;
  return character < 0x80 ? 1 : wcrtomb(to, (wchar_t)character, &(mbstate_t){});
}

// No other thread ever sees this table, so it lives and dies in the thread's own nursery.
static table *read_words(reader *self) {
  table *words = table_new();
  char word[MAX_WORD_BYTES + MB_LEN_MAX];
  size_t length = 0;
  for (wint_t character; (character = take_character(self));) {
    if (character != WEOF && is_in_word(character)) {
      if (length <= MAX_WORD_BYTES) length += put_utf8(word + length, towlower(character));
      continue;
    }
    word[length] = 0;
    if (length && length <= MAX_WORD_BYTES && !iswdigit((unsigned char)word[0])) {
      table_find_or_add(words, word)->count++;
    }
    length = 0;
    if (character == WEOF) return words;
  }
  return nullptr;
}

table *count_words(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return nullptr;
  reader self = {.file = file};
  if (fill(&self) >= 2 && !memcmp(self.bytes, "\xff\xfe", 2)) self.encoding = UTF_16_LITTLE;
  if (fill(&self) >= 2 && !memcmp(self.bytes, "\xfe\xff", 2)) self.encoding = UTF_16_BIG;
  table *words = read_words(&self);
  int error = ferror(self.file) ? errno : 0;
  fclose(file);
  errno = error;
  return error ? nullptr : words;
}
