// Usage: reader_test FILE...
// The tool's parts: dominators against their definition, the ways in which the format may grow, and
// files that are damaged under a good checksum.

#include "tests/snapshot/subject.h"
#include "tools/heap/commands.h"
#include "tools/heap/dominators.h"

enum { MAX_OBJECTS = 24, MAX_FILE = 1 << 14, SECTION_HEADER = 20, LENGTH_AT = 12 };

static uint64_t seed = 1;
static uint32_t below(size_t limit) { return test_random(&seed) % limit; }

// A mask of the objects that are reachable without `removed`.
static uint32_t reachable(const snapshot *heap, uint32_t removed) {
  uint32_t reached = 0, before;
  for (size_t i = 0; i < heap->roots.count; i++) reached |= 1U << heap->roots.at[i].object;
  do {
    before = reached &= ~removed;
    for (uint32_t i = 0; i < heap->object_count; i++) {
      FOR_EACH_EDGE(each, heap, i) {
        if (before >> i & 1 && keeps_alive(each)) reached |= 1U << each->target & ~removed;
      }
    }
  } while (reached != before);
  return reached;
}

// Object i has 2^i bytes, so a retained size is the set of the objects retained.
static void check_random_graph(void) {
  object objects[MAX_OBJECTS + 1] = {};
  snapshot heap = {.object_count = 1 + below(MAX_OBJECTS), .objects = objects};
  heap.edges.at = NEW(edge, heap.edges.capacity = 1);
  for (uint32_t i = 0; i < heap.object_count; i++) {
    objects[i].size = 1U << i;
    for (uint32_t left = below(4); left--;) {
      APPEND(heap.edges, (edge){below(heap.object_count), 0, below(8) ? EDGE_STRONG : EDGE_WEAK});
    }
    objects[i + 1].first_edge = heap.edges.count;
  }
  const uint32_t all = (1U << heap.object_count) - 1;
  for (uint32_t reached; (reached = reachable(&heap, 0)) != all;) {
    APPEND(heap.roots, (root){.object = __builtin_ctz(~reached)});
  }
  dominator_tree tree = find_dominators(&heap);
  for (uint32_t node = 1; node <= heap.object_count; node++) {
    CHECK(tree.retained[node] == (all & ~reachable(&heap, 1U << tree.object[node])));
  }
}

typedef struct {
  uint8_t bytes[MAX_FILE];
  size_t count;
} file;

static void insert(file *self, size_t at, const void *bytes, size_t count) {
  memmove(self->bytes + at + count, self->bytes + at, self->count - at);
  memcpy(self->bytes + at, bytes, count);
  self->count += count;
}

// With a length and a checksum to match.
static const char *parse_sealed(snapshot *heap, file *self) {
  size_t end = self->count - SNAPSHOT_CHECKSUM_BYTES;
  memcpy(self->bytes + LENGTH_AT, &self->count, sizeof self->count);
  memcpy(self->bytes + end, &(uint32_t){snapshot_checksum(0, self->bytes, end)}, sizeof(uint32_t));
  uint8_t *exact = memcpy(allocate(self->count, 1), self->bytes, self->count);
  const char *error = parse_snapshot(heap, exact, self->count);
  free(exact);
  return error;
}

static void check_extensions(const file *good) {
  snapshot heap, original;
  CHECK(!parse_snapshot(&original, good->bytes, good->count));
  file changed = *good;
  enum { FIRST_RECORD = SNAPSHOT_HEADER_BYTES + SECTION_HEADER };
  insert(&changed, FIRST_RECORD + 1 + changed.bytes[FIRST_RECORD], "\7", 1);
  changed.bytes[FIRST_RECORD]++;
  changed.bytes[SNAPSHOT_HEADER_BYTES + SNAPSHOT_TAG_BYTES]++;
  insert(&changed, SNAPSHOT_HEADER_BYTES, (uint8_t[SECTION_HEADER + 3]){'n', 'e', 'w', '!', 3},
         SECTION_HEADER + 3);
  CHECK(!parse_sealed(&heap, &changed));
  CHECK(heap.bytes == original.bytes && heap.roots.count == original.roots.count);
  changed.bytes[SNAPSHOT_HEADER_BYTES] = 'N';
  CHECK(strstr(parse_sealed(&heap, &changed), "section New! is unknown"));
  changed.bytes[SNAPSHOT_MAGIC_BYTES] = SNAPSHOT_VERSION + 1;
  CHECK(strstr(parse_sealed(&heap, &changed), "use a newer one"));
}

// Returns whether it was accepted, and so went through every command.
static bool try_damage(const file *good) {
  file changed = *good;
  for (uint32_t left = 1 + below(3); left--;) {
    size_t at = SNAPSHOT_HEADER_BYTES + below(changed.count - SNAPSHOT_HEADER_BYTES);
    changed.bytes[at] = below(2) ? changed.bytes[at] + below(5) - 2 : below(256);
  }
  snapshot heap;
  const typed_heap *typed = parse_sealed(&heap, &changed) ? nullptr : name_objects(&heap);
  if (!typed) return false;
  print_summary(typed, SIZE_MAX);
  print_map(typed, SIZE_MAX);
  print_growth(typed, typed, SIZE_MAX);
  if (heap.object_count) print_why(typed, type_name_of(typed, below(heap.object_count)), SIZE_MAX);
  return true;
}

int main(int argc, char **argv) {
  CHECK(snapshot_checksum(0, (const uint8_t *)"123456789", 9) == 0xcbf43926);
  const char *emulator = getenv("GYRE_TEST_EMULATOR"), *asked = getenv("SNAPSHOT_FUZZ_ROUNDS");
  long rounds = asked ? strtol(asked, nullptr, 10) : emulator && *emulator ? 150 : 1000;
  for (long i = 0; i < 3 * rounds; i++) check_random_graph();
  CHECK(argc > 1 && freopen("/dev/null", "w", stdout));
  for (int i = 1; i < argc; i++) {
    static file good;
    FILE *source = fopen(argv[i], "rb");
    CHECK(source);
    good.count = fread(good.bytes, 1, sizeof good.bytes - 64, source);
    fclose(source);
    check_extensions(&good);
    long accepted = 0;
    for (long round = 0; round < rounds; round++) accepted += try_damage(&good);
    CHECK(accepted > 0 && accepted < rounds);
  }
  _Exit(0);  // The tool frees little, whatever a leak checker thinks.
}
