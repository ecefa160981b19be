// One inverted index that all threads share. They index generated files, then drop each file and
// index it anew, several times over.

#include <pthread.h>
#include <string.h>

#include "bench/harness/manager.h"

enum { WORDS_PER_FILE = 500, VOCABULARY = 50000, MAX_WORD = 12, PASSES = 4 };
enum { BUCKETS = 1 << 16, LOCKS = 1024, FILE_BUCKETS = 512 };

typedef struct word {
  FIELD(struct word) next;
  FIELD(struct posting) postings;
  uint32_t hash, length;
  char text[];
} word;
LAYOUT(word, next, postings);

typedef struct posting {
  FIELD(word) term;
  FIELD(struct posting) previous, next, next_in_file;
  uint32_t file, count;
} posting;
LAYOUT(posting, term, previous, next, next_in_file);

// A word of the file being read.
typedef struct token {
  FIELD(struct token) next;
  uint32_t hash, count, length;
  char text[];
} token;
LAYOUT(token, next);

typedef FIELD(word) word_bucket;
typedef FIELD(token) token_bucket;
typedef FIELD(posting) file_postings;

static FIELD(word_bucket) dictionary;
static pthread_mutex_t locks[LOCKS];

static char *generate_text(uint64_t seed) {
  char *text = NEW_BYTES(WORDS_PER_FILE * (MAX_WORD + 1) + 1), *at = text;
  for (int i = 0; i < WORDS_PER_FILE; i++) {
    uint64_t rank = skewed_below(&seed, skewed_below(&seed, VOCABULARY) + 1),
             letters = mix(0, rank);
    for (int left = 3 + rank % (MAX_WORD - 2); left--; letters >>= 4) *at++ = 'a' + letters % 16;
    *at++ = ' ';
  }
  *at = 0;
  return text;
}

static token_bucket *count_words(const char *text) {
  token_bucket *tokens = NEW_FIELDS(token_bucket, FILE_BUCKETS);
  for (uint32_t length; *text; text += length + 1) {
    length = strchr(text, ' ') - text;
    uint32_t hash = mix_bytes(0, text, length) >> 32;
    token *first = LOAD_FIELD(tokens[hash % FILE_BUCKETS]), *at = first;
    while (at && (at->length != length || memcmp(at->text, text, length) != 0)) {
      at = LOAD_FIELD(at->next);
    }
    if (!at) {
      at = NEW_FLEX(token, length);
      at->hash = hash;
      at->length = length;
      memcpy(at->text, text, length);
      STORE_FIELD(at->next, first);
      STORE_FIELD(tokens[hash % FILE_BUCKETS], at);
    }
    at->count++;
  }
  return tokens;
}

// The caller holds the word's lock.
static word *intern(const token *seen) {
  word_bucket *bucket = &LOAD_FIELD(dictionary)[seen->hash % BUCKETS];
  for (word *at = LOAD_FIELD(*bucket); at; at = LOAD_FIELD(at->next)) {
    if (at->length == seen->length && !memcmp(at->text, seen->text, at->length)) return at;
  }
  word *added = NEW_FLEX(word, seen->length);
  added->hash = seen->hash;
  added->length = seen->length;
  memcpy(added->text, seen->text, seen->length);
  STORE_FIELD(added->next, LOAD_FIELD(*bucket));
  STORE_FIELD(*bucket, added);
  return added;
}

static posting *post(const token *seen, uint32_t file, posting *rest_of_file) {
  posting *added = NEW(posting);
  added->file = file;
  added->count = seen->count;
  STORE_FIELD(added->next_in_file, rest_of_file);
  pthread_mutex_lock(&locks[seen->hash % LOCKS]);
  word *term = intern(seen);
  posting *next = LOAD_FIELD(term->postings);
  STORE_FIELD(added->term, term);
  STORE_FIELD(added->next, next);
  if (next) STORE_FIELD(next->previous, added);
  STORE_FIELD(term->postings, added);
  pthread_mutex_unlock(&locks[seen->hash % LOCKS]);
  return added;
}

static posting *index_file(uint32_t file, int pass) {
  char *text = generate_text(mix(file, pass));
  token_bucket *tokens = count_words(text);
  posting *postings = nullptr;
  for (int i = 0; i < FILE_BUCKETS; i++) {
    for (token *at = LOAD_FIELD(tokens[i]), *next; at; at = next) {
      postings = post(at, file, postings);
      next = LOAD_FIELD(at->next);
      FREE(at);
    }
  }
  FREE(tokens);
  FREE(text);
  return postings;
}

static void drop_file(posting *at) {
  for (posting *rest; at; at = rest) {
    word *term = LOAD_FIELD(at->term);
    pthread_mutex_lock(&locks[term->hash % LOCKS]);
    posting *previous = LOAD_FIELD(at->previous), *next = LOAD_FIELD(at->next);
    if (next) STORE_FIELD(next->previous, previous);
    if (previous) {
      STORE_FIELD(previous->next, next);
    } else {
      STORE_FIELD(term->postings, next);
    }
    pthread_mutex_unlock(&locks[term->hash % LOCKS]);
    // One stale pointer to it would otherwise keep every file that is dropped later.
    STORE_FIELD(at->previous, nullptr);
    rest = LOAD_FIELD(at->next_in_file);
    FREE(at);
  }
}

static uint64_t index_own_files(share part) {
  file_postings *files = NEW_FIELDS(file_postings, part.size);
  for (int pass = 0; pass < PASSES; pass++) {
    for (long file = part.index; file < part.size; file += part.threads) {
      drop_file(LOAD_FIELD(files[file]));
      STORE_FIELD(files[file], index_file(file, pass));
    }
  }
  return 0;
}

static uint64_t word_index(long files, int threads) {
  for (int i = 0; i < LOCKS; i++) pthread_mutex_init(&locks[i], nullptr);
  word_bucket *buckets = NEW_FIELDS(word_bucket, BUCKETS);
  STORE_FIELD(dictionary, buckets);
  uint64_t sum = run_on_threads(index_own_files, files, threads);
  for (int i = 0; i < BUCKETS; i++) {
    for (word *term = LOAD_FIELD(buckets[i]); term; term = LOAD_FIELD(term->next)) {
      for (posting *at = LOAD_FIELD(term->postings); at; at = LOAD_FIELD(at->next)) {
        sum += mix(mix(term->hash, at->file), at->count);
      }
    }
  }
  return sum;
}

WORKLOAD(word_index, .name = "word-index", .part = "throughput", .threads = "1,2,8",
         .unit = "files", .sizes = {40, 400, 2500})
