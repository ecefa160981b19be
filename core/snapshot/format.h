// What the writer and the reader of snapshots share. docs/snapshots.md defines the format. Files
// outlive releases, so no number here may ever change its meaning.

#ifndef GYRE_CORE_SNAPSHOT_FORMAT_H_
#define GYRE_CORE_SNAPSHOT_FORMAT_H_

#include <stddef.h>
#include <stdint.h>

#define SNAPSHOT_MAGIC "\x89GYRE\r\n\x1a"

enum {
  SNAPSHOT_VERSION = 1,
  SNAPSHOT_MAGIC_BYTES = 8,
  SNAPSHOT_HEADER_BYTES = 20,  // The magic, the version and the file's length.
  SNAPSHOT_TAG_BYTES = 4,
  SNAPSHOT_CHECKSUM_BYTES = 4,
  SNAPSHOT_GRANULE = 16,
  SNAPSHOT_WORD = 8,
  SNAPSHOT_EDGE_KINDS = 8,
};

// In the order of the file. Each refers only to earlier ones.
typedef enum {
  SECTION_PROCESS,
  SECTION_BLOCKS,
  SECTION_LAYOUTS,
  SECTION_SHAPES,
  SECTION_OBJECTS,
  SECTION_SYMBOLS,
  SECTION_FRAMES,
  SECTION_STACKS,
  SECTION_ROOTS,
  SECTION_COUNT,
} snapshot_section;

static inline const char *snapshot_tag(snapshot_section section) {
  return &"PROCBLKSLAYOSHAPOBJSSYMBFRAMSTAKROOT"[(size_t)section * SNAPSHOT_TAG_BYTES];
}

typedef enum {
  USE_FREE,
  USE_RETURNED,
  USE_SMALL,
  USE_NURSERY,
  USE_LARGE,
  USE_EVACUATED,
} snapshot_block_use;

typedef enum {
  SHAPE_DECLARED,
  SHAPE_CONSERVATIVE,
  SHAPE_TRACED,
  SHAPE_EPHEMERON,
} snapshot_shape_kind;

enum { OBJECT_YOUNG = 1, OBJECT_IMMOVABLE = 2, OBJECT_DEAD = 4 };

typedef enum {
  EDGE_STRONG = 1,
  EDGE_TAGGED,
  EDGE_WEAK,
  EDGE_AMBIGUOUS,
  EDGE_EPHEMERON,  // From the key of a reachable ephemeron to its value.
} snapshot_edge_kind;

typedef enum {
  ROOT_STATIC_FIELD,
  ROOT_RANGE,
  ROOT_RETAINED,
  ROOT_FINALIZER_QUEUE,
  ROOT_HOOK,
  ROOT_STATIC_DATA,
  ROOT_THREAD_LOCAL,
  ROOT_STACK,
  ROOT_REGISTER,
} snapshot_root_kind;

// zlib's CRC-32. `before` is that of the bytes so far, or 0.
static inline uint32_t snapshot_checksum(uint32_t before, const uint8_t *bytes, size_t count) {
  uint32_t table[256], sum = ~before;
  for (uint32_t byte = 0; byte < 256; byte++) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; bit++)
      table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320;
  }
  for (size_t i = 0; i < count; i++) sum = table[(sum ^ bytes[i]) & 0xff] ^ sum >> 8;
  return ~sum;
}

#endif  // GYRE_CORE_SNAPSHOT_FORMAT_H_
