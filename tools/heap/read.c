// Reading a snapshot, which may be anything at all.

#include <errno.h>
#include <inttypes.h>

#include "tools/heap/snapshot.h"

// No address space is larger, and sums of such numbers cannot overflow.
constexpr uint64_t MAX_BYTES = (uint64_t)1 << 56;

enum { MAX_SHAPES = 1 << 28, MAX_SLOT = (1 << 29) - 1, MIN_OBJECT_BYTES = 5 };

// After the first error, every read gives 0.
typedef struct {
  const uint8_t *at, *end;
  const char **error;
} input;

static bool require(input *in, bool holds, const char *otherwise) {
  if (!holds && !*in->error) *in->error = otherwise;
  return !*in->error;
}

static input take(input *in, uint64_t count) {
  if (!require(in, count <= (size_t)(in->end - in->at), "ends too soon")) count = 0;
  in->at += count;
  return (input){in->at - count, in->at, in->error};
}

static uint64_t fixed(input *in, size_t count) {
  input bytes = take(in, count);
  uint64_t value = 0;
  while (bytes.end > bytes.at) value = value << 8 | *--bytes.end;
  return value;
}

static inline uint64_t number(input *in) {
  uint64_t value = 0;
  for (unsigned shift = 0; require(in, in->at < in->end, "ends too soon"); shift += 7) {
    uint8_t byte = *in->at++;
    if (!require(in, shift < 63 || byte <= 1, "has a number of over 64 bits")) break;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  return 0;
}

static uint64_t number_below(input *in, uint64_t limit) {
  uint64_t value = number(in);
  return require(in, value < limit, "has a number that is out of range") ? value : 0;
}

static const char *text(input *in) {
  input bytes = take(in, number(in));
  return printable(bytes.at, bytes.end - bytes.at);
}

// 0 is NULL, and 1 is the first of the list.
#define OPTIONAL(in, list)                              \
  ({                                                    \
    uint64_t name = number_below(in, (list).count + 1); \
    name ? &(list).at[name - 1] : nullptr;              \
  })

static void read_process(snapshot *self, input *in) {
  require(in, !self->program, "has more than one record");
  self->program = text(in);
  self->process = number(in);
  self->time = number_below(in, MAX_BYTES);
  self->plan = text(in);
  self->base = number_below(in, MAX_BYTES);
  self->block_size = number_below(in, 1 << 30);
  require(in, self->block_size, "has a block size of 0");
}

static void read_block(snapshot *self, input *in) {
  APPEND(self->blocks, (uint8_t)number_below(in, 256));
  require(in, self->blocks.count * self->block_size < MAX_BYTES, "is too large");
}

static int compare_members(const void *a, const void *b) {
  uint64_t x = ((const member *)a)->words.first, y = ((const member *)b)->words.first;
  return (x > y) - (x < y);
}

static void read_layout(snapshot *self, input *in) {
  layout type = {.name = text(in)};
  type.size = number_below(in, MAX_BYTES);
  uint64_t words = type.size / SNAPSHOT_WORD;
  for (uint64_t left = number(in); left && !*in->error; left--) {
    member field = {.name = text(in)};
    field.words.first = number_below(in, words + 1);
    field.words.count = number_below(in, words - field.words.first + 1);
    field.words.kind = number_below(in, 256);
    field.target = text(in);
    if (field.words.count) APPEND(type.members, field);
  }
  if (type.members.count) {
    qsort(type.members.at, type.members.count, sizeof(member), compare_members);
  }
  APPEND(self->layouts, type);
}

static void read_shape(snapshot *self, input *in) {
  shape form = {.kind = number(in)};
  form.name = text(in);
  for (uint64_t word = 0, code; (code = number_below(in, MAX_BYTES)); word += code / 4) {
    require(in, code / 4 && word < MAX_BYTES, "has an impossible run of fields");
    if (code % 4) APPEND(form.runs, (run){word, code / 4, code % 4});
  }
  require(in, self->shapes.count < MAX_SHAPES, "has more shapes than this tool can hold");
  APPEND(self->shapes, form);
}

static void read_edges(snapshot *self, input *in, uint32_t index) {
  for (uint64_t code; (code = number(in));) {
    uint64_t distance = number(in), slot = code / SNAPSHOT_EDGE_KINDS;
    uint64_t target = distance % 2 ? index - distance / 2 - 1 : index + distance / 2;
    require(in, target < self->object_count, "has a reference to no object");
    require(in, self->edges.count < NONE - 1, "has more references than this tool can hold");
    APPEND(self->edges, (edge){target, slot <= MAX_SLOT ? slot : 0, code % SNAPSHOT_EDGE_KINDS});
  }
}

static void read_objects(snapshot *self, input *in, uint64_t count) {
  if (!require(in, count <= (size_t)(in->end - in->at) / MIN_OBJECT_BYTES, "ends too soon") ||
      !require(in, count < NONE - 2, "has more objects than this tool can hold")) {
    return;
  }
  self->object_count = count;
  self->objects = NEW(object, count + 1);
  self->edges.at = NEW(edge, self->edges.capacity = 2 * count + 1);
  uint64_t end = self->base, limit = self->base + self->blocks.count * self->block_size;
  for (uint32_t i = 0; i < count && !*in->error; i++) {
    object *each = &self->objects[i];
    each->address = end + number_below(in, MAX_BYTES) * SNAPSHOT_GRANULE;
    each->size = number_below(in, MAX_BYTES) * SNAPSHOT_GRANULE;
    end = each->address + each->size;
    require(in, each->size && end <= limit, "has an object that is empty or outside the heap");
    each->shape = number_below(in, self->shapes.count);
    each->flags = number(in);
    self->bytes += each->size;
    read_edges(self, in, i);
    each[1].first_edge = self->edges.count;
  }
}

static void read_symbol(snapshot *self, input *in) {
  symbol found = {.name = text(in)};
  found.module = text(in);
  found.offset = number(in);
  APPEND(self->symbols, found);
}

static void read_frame(snapshot *self, input *in) {
  frame found = {.function = OPTIONAL(in, self->symbols)};
  found.offset = number(in);
  APPEND(self->frames, found);
}

static void read_stack(snapshot *self, input *in) {
  stack found = {.thread = number(in)};
  found.thread_name = text(in);
  found.fibre = number(in);
  size_t count = self->stacks.count;
  found.frames = count ? self->stacks.at[count - 1].frames_end : self->frames.at;
  size_t left = self->frames.count - (found.frames - self->frames.at);
  found.frames_end = found.frames + number_below(in, left + 1);
  APPEND(self->stacks, found);
}

static void read_root(snapshot *self, input *in) {
  root found = {.object = number_below(in, self->object_count)};
  found.kind = number(in);
  found.pins = number(in) & 1;
  found.address = number(in);
  found.stack = OPTIONAL(in, self->stacks);
  found.frame = OPTIONAL(in, self->frames);
  found.symbol = OPTIONAL(in, self->symbols);
  found.detail = number(in);
  require(in,
          !found.frame || (found.stack && found.frame >= found.stack->frames &&
                           found.frame < found.stack->frames_end),
          "has a root whose frame is not on its stack");
  require(in, self->roots.count < NONE - 1, "has more roots than this tool can hold");
  APPEND(self->roots, found);
}

// Whatever follows the known part of a record is a later release's.
static void read_section(snapshot *self, snapshot_section section, input *in, uint64_t count) {
  static void (*const readers[SECTION_COUNT])(snapshot *, input *) = {
      [SECTION_PROCESS] = read_process, [SECTION_BLOCKS] = read_block,
      [SECTION_LAYOUTS] = read_layout,  [SECTION_SHAPES] = read_shape,
      [SECTION_SYMBOLS] = read_symbol,  [SECTION_FRAMES] = read_frame,
      [SECTION_STACKS] = read_stack,    [SECTION_ROOTS] = read_root};
  if (section == SECTION_OBJECTS) read_objects(self, in, count);
  for (uint64_t i = 0; readers[section] && i < count && !*in->error; i++) {
    input record = take(in, number(in));
    readers[section](self, &record);
  }
  require(in, self->program, "is empty");
  require(in, in->at == in->end, "is longer than its records");
}

static const char *read_sections(snapshot *self, input *in) {
  snapshot_section next = 0;
  while (in->at < in->end) {
    const uint8_t *tag = take(in, SNAPSHOT_TAG_BYTES).at;
    uint64_t length = fixed(in, sizeof length), count = fixed(in, sizeof count);
    input body = take(in, length);
    if (*in->error) return "it is damaged: a section runs past the end";
    if (*tag >= 'a' && *tag <= 'z') continue;
    const char *name = printable(tag, SNAPSHOT_TAG_BYTES);
    if (next == SECTION_COUNT || memcmp(tag, snapshot_tag(next), SNAPSHOT_TAG_BYTES) != 0) {
      return format("it is damaged: section %s is unknown or out of place", name);
    }
    read_section(self, next++, &body, count);
    if (*in->error) return format("it is damaged: section %s %s", name, *in->error);
  }
  return next == SECTION_COUNT
             ? nullptr
             : format("it is damaged: section %.4s is missing", snapshot_tag(next));
}

static const char *check_magic(const uint8_t *bytes, size_t count) {
  if (!count) return "it is empty";
  if (!memcmp(bytes, SNAPSHOT_MAGIC, count < SNAPSHOT_MAGIC_BYTES ? count : SNAPSHOT_MAGIC_BYTES)) {
    return nullptr;
  }
  if (count > 2 && !memcmp(bytes, "\x1f\x8b", 2)) return "it is compressed; pipe it through zcat";
  return memmem(bytes, count < 16 ? count : 16, "GYRE", 4) && memchr(bytes, 0, count)
             ? "it is damaged: its first bytes have changed, as when a file is copied as text"
             : "it is not a Gyre heap snapshot";
}

const char *parse_snapshot(snapshot *self, const uint8_t *bytes, size_t count) {
  *self = (snapshot){};
  const char *error = check_magic(bytes, count);
  if (error) return error;
  if (count < SNAPSHOT_HEADER_BYTES + SNAPSHOT_CHECKSUM_BYTES) {
    return format("it is truncated: it has only %s", counted(count, "byte"));
  }
  input in = {bytes + SNAPSHOT_MAGIC_BYTES, bytes + count - SNAPSHOT_CHECKSUM_BYTES, &error};
  uint64_t version = fixed(&in, sizeof(uint32_t)), length = fixed(&in, sizeof length);
  if (count != length) {
    return format("it is %s: it has %s, and its header says %s",
                  count < length ? "truncated" : "damaged", counted(count, "byte"),
                  count_text(length));
  }
  if (snapshot_checksum(0, bytes, in.end - bytes) !=
      fixed(&(input){in.end, bytes + count, &error}, SNAPSHOT_CHECKSUM_BYTES)) {
    return "it is damaged: its checksum does not match";
  }
  if (!version) return "it is damaged: its version is 0";
  if (version > SNAPSHOT_VERSION) {
    return format("it is in format version %" PRIu64
                  ", and this gyre-heap reads up to %d; use a newer one",
                  version, SNAPSHOT_VERSION);
  }
  self->frames.at = NEW(frame, self->frames.capacity = 1);  // Stacks point into it even if empty.
  return read_sections(self, &in);
}

snapshot *load_snapshot(const char *path) {
  bool piped = !strcmp(path, "-");
  const char *name = piped ? "standard input" : printable_text(path);
  FILE *file = piped ? stdin : fopen(path, "rb");
  if (!file) fail("cannot open %s: %s", name, strerror(errno));
  LIST(uint8_t) bytes = {NEW(uint8_t, BUFSIZ), 0, BUFSIZ};
  // A foreign file may have no end.
  for (;; bytes.at = grow(bytes.at, &bytes.capacity, 1)) {
    bytes.count += fread(bytes.at + bytes.count, 1, bytes.capacity - bytes.count, file);
    if (feof(file) || ferror(file) || check_magic(bytes.at, bytes.count)) break;
  }
  if (ferror(file)) fail("cannot read %s: %s", name, strerror(errno));
  if (!piped) fclose(file);
  snapshot *self = NEW(snapshot, 1);
  const char *error = parse_snapshot(self, bytes.at, bytes.count);
  if (error) fail("cannot use %s: %s", name, error);
  free(bytes.at);
  return self;
}
