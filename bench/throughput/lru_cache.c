// A cache of strings that evicts the least recently used. Each request makes a key and a reply.

#include <string.h>

#include "bench/harness/manager.h"

enum {
  REQUESTS_PER_ENTRY = 16,
  KEYS_PER_ENTRY = 8,
  KEY_LENGTH = 16,
  MIN_VALUE = 16,
  MAX_VALUE = 400
};

typedef struct {
  uint32_t length;
  char text[];
} string;

typedef struct entry {
  FIELD(struct entry) chain, newer, older;
  FIELD(string) key, value;
  uint64_t bucket;
} entry;
LAYOUT(entry, chain, newer, older, key, value);

typedef FIELD(entry) bucket;

typedef struct {
  bucket *buckets;
  entry *ends;  // Closes the ring of entries: the newest is its `older`.
  long count, capacity;
} cache;

static string *new_string(uint32_t length) {
  string *made = NEW_BYTES(sizeof(string) + length);
  made->length = length;
  return made;
}

static bool same_key(const string *a, const string *b) {
  return a->length == b->length && !memcmp(a->text, b->text, KEY_LENGTH);
}

static void unlink_entry(entry *gone) {
  entry *newer = LOAD_FIELD(gone->newer), *older = LOAD_FIELD(gone->older);
  STORE_FIELD(newer->older, older);
  STORE_FIELD(older->newer, newer);
}

static void make_newest(cache *self, entry *used) {
  entry *newest = LOAD_FIELD(self->ends->older);
  STORE_FIELD(used->older, newest);
  STORE_FIELD(used->newer, self->ends);
  STORE_FIELD(newest->newer, used);
  STORE_FIELD(self->ends->older, used);
}

static void evict_oldest(cache *self) {
  entry *oldest = LOAD_FIELD(self->ends->newer), *at = LOAD_FIELD(self->buckets[oldest->bucket]);
  unlink_entry(oldest);
  if (at == oldest) {
    STORE_FIELD(self->buckets[oldest->bucket], LOAD_FIELD(oldest->chain));
  } else {
    while (LOAD_FIELD(at->chain) != oldest) at = LOAD_FIELD(at->chain);
    STORE_FIELD(at->chain, LOAD_FIELD(oldest->chain));
  }
  // One stale pointer to it would otherwise keep every entry that is evicted later.
  STORE_FIELD(oldest->newer, nullptr);
  if (FREES_BY_HAND) {
    FREE(LOAD_FIELD(oldest->key));
    FREE(LOAD_FIELD(oldest->value));
    FREE(oldest);
  }
}

// Takes over `key`.
static const string *fetch(cache *self, string *key) {
  uint64_t hash = mix_bytes(0, key->text, KEY_LENGTH), index = (hash >> 32) * self->capacity >> 32;
  for (entry *at = LOAD_FIELD(self->buckets[index]); at; at = LOAD_FIELD(at->chain)) {
    if (!same_key(LOAD_FIELD(at->key), key)) continue;
    FREE(key);
    unlink_entry(at);
    make_newest(self, at);
    return LOAD_FIELD(at->value);
  }
  if (++self->count > self->capacity) evict_oldest(self);
  string *value = new_string(MIN_VALUE + skewed_below(&hash, MAX_VALUE));
  memset(value->text, 'a' + self->count % 26, value->length);
  entry *added = NEW(entry);
  added->bucket = index;
  STORE_FIELD(added->key, key);
  STORE_FIELD(added->value, value);
  STORE_FIELD(added->chain, LOAD_FIELD(self->buckets[index]));
  make_newest(self, added);
  STORE_FIELD(self->buckets[index], added);
  return value;
}

static uint64_t lru_cache(long capacity, [[maybe_unused]] int threads) {
  cache self = {NEW_FIELDS(bucket, capacity), NEW(entry), 0, capacity};
  STORE_FIELD(self.ends->newer, self.ends);
  STORE_FIELD(self.ends->older, self.ends);
  uint64_t random = 1, sum = 0;
  for (long i = 0; i < capacity * REQUESTS_PER_ENTRY; i++) {
    uint64_t number = skewed_below(&random, capacity * KEYS_PER_ENTRY);
    string *key = new_string(KEY_LENGTH);
    for (int digit = 0; digit < KEY_LENGTH; digit++)
      key->text[digit] = 'a' + (number >> 4 * digit & 15);
    const string *value = fetch(&self, key);
    string *reply = new_string(value->length);
    memcpy(reply->text, value->text, value->length);
    CONSUME(reply);
    sum = mix(sum, reply->length + reply->text[reply->length - 1]);
    FREE(reply);
  }
  return sum;
}

WORKLOAD(lru_cache, .name = "lru-cache", .part = "throughput", .unit = "entries",
         .sizes = {4000, 40000, 200000})
