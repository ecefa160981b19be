// JSON-like documents of mixed sizes, as a server sees them: each is built and read, and one in
// eight is then kept for a while.

#include <string.h>

#include "bench/harness/manager.h"

enum { KEEP_ONE_IN = 8, DOCUMENTS_PER_KEPT = 32, MAX_MEMBERS = 16, MAX_TEXT = 200 };
enum { NUMBER, STRING, ARRAY, OBJECT };

// Every value starts with this. A string's characters follow it.
typedef struct {
  uint32_t type, length;
} header;

typedef struct {
  header head;
  double value;
} number;

// An object's members alternate between names and values.
typedef struct {
  header head;
  FIELD(void) members[];
} container;
LAYOUT(container);

typedef FIELD(void) kept_document;

static void *new_string(uint32_t length) {
  header *made = NEW_BYTES(sizeof(header) + length);
  *made = (header){STRING, length};
  memset(made + 1, 'a' + length % 26, length);
  return made;
}

static void *new_scalar(uint64_t *random) {
  uint32_t choice = next_random(random);
  if (choice % 512 == 1) return new_string(1 + random_below(random, 50 * MAX_TEXT));
  if (choice % 2) return new_string(1 + skewed_below(random, MAX_TEXT));
  number *made = NEW_BYTES(sizeof(number));
  *made = (number){{NUMBER, 0}, choice};
  return made;
}

static void *new_container(uint64_t *random, int depth) {
  bool named = next_random(random) % 2;
  uint32_t length = (1 + random_below(random, MAX_MEMBERS)) << named;
  container *made = NEW_WITH_FIELDS(container, members, length);
  made->head = (header){named ? OBJECT : ARRAY, length};
  for (uint32_t i = 0; i < length; i++) {
    if (named) {
      STORE_FIELD(made->members[i], new_string(3 + i % 12));
      i++;
    }
    bool nested = depth && next_random(random) % 2;
    STORE_FIELD(made->members[i], nested ? new_container(random, depth - 1) : new_scalar(random));
  }
  return made;
}

static uint64_t digest(const header *value) {
  if (value->type == NUMBER) return (uint64_t)((const number *)value)->value;
  if (value->type == STRING) return value->length + ((const char *)(value + 1))[value->length - 1];
  uint64_t sum = value->type;
  for (uint32_t i = 0; i < value->length; i++) {
    sum = mix(sum, digest(LOAD_FIELD(((const container *)value)->members[i])));
  }
  return sum;
}

static void free_value(header *value) {
  for (uint32_t i = 0; value->type >= ARRAY && i < value->length; i++) {
    free_value(LOAD_FIELD(((container *)value)->members[i]));
  }
  FREE(value);
}

static uint64_t serve_documents(share part) {
  long count = part.size / part.threads, slots = count / DOCUMENTS_PER_KEPT + 1;
  kept_document *kept = NEW_FIELDS(kept_document, slots);
  uint64_t random = part.index, sum = 0;
  for (long i = 0; i < count; i++) {
    int depth = i % 251 ? 1 + i % 3 : 5;
    void *document = new_container(&random, depth);
    sum = mix(sum, digest(document));
    if (i % KEEP_ONE_IN == 0) {
      kept_document *slot = &kept[random_below(&random, slots)];
      if (FREES_BY_HAND && LOAD_FIELD(*slot)) free_value(LOAD_FIELD(*slot));
      STORE_FIELD(*slot, document);
    } else if (FREES_BY_HAND) {
      free_value(document);
    }
  }
  for (long i = 0; i < slots; i++) sum += LOAD_FIELD(kept[i]) ? digest(LOAD_FIELD(kept[i])) : 0;
  return sum;
}

static uint64_t documents(long count, int threads) {
  return run_on_threads(serve_documents, count, threads);
}

WORKLOAD(documents, .name = "documents", .part = "throughput", .threads = "1,2,8",
         .unit = "documents", .sizes = {600, 5000, 40000})
