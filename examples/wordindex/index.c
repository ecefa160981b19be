// Writers lock a shard. A query locks it only to find its word, and then walks the postings with
// no lock: one that is dropped under its feet stays valid for as long as the query holds it. With
// malloc and free, that would take hazard pointers or epochs.

#include "examples/wordindex/index.h"

#include <string.h>

enum { SHARD_BITS = 8, SHARD_COUNT = 1 << SHARD_BITS };

// Static fields are roots, with no need to register them.
static struct shard {
  pthread_mutex_t lock;
  GYRE_FIELD(table) terms;
} shards[SHARD_COUNT];

void index_create(void) {
  for (size_t i = 0; i < SHARD_COUNT; i++) {
    pthread_mutex_init(&shards[i].lock, nullptr);
    GYRE_STORE(shards[i].terms, table_new());
  }
}

static struct shard *lock_shard_of(const char *word) {
  struct shard *shard = &shards[hash_text(word) >> 32 & (SHARD_COUNT - 1)];
  pthread_mutex_lock(&shard->lock);
  return shard;
}

static void link_posting(posting *self, const char *text) {
  struct shard *shard = lock_shard_of(text);
  term *word = table_find_or_add(GYRE_LOAD(shard->terms), text);
  posting *next = GYRE_LOAD(word->postings);
  GYRE_STORE(self->word, word);
  GYRE_STORE(self->next, next);
  if (next) GYRE_STORE(next->previous, self);
  GYRE_STORE(word->postings, self);
  pthread_mutex_unlock(&shard->lock);
}

static void unlink_posting(const posting *self) {
  term *word = GYRE_LOAD(self->word);
  struct shard *shard = lock_shard_of(word->text);
  posting *previous = GYRE_LOAD(self->previous), *next = GYRE_LOAD(self->next);
  if (next) GYRE_STORE(next->previous, previous);
  if (previous) {
    GYRE_STORE(previous->next, next);
  } else {
    GYRE_STORE(word->postings, next);
    if (!next) table_remove(GYRE_LOAD(shard->terms), word);
  }
  pthread_mutex_unlock(&shard->lock);
}

void index_add(source_file *file, const table *words) {
  for (term *word = nullptr; (word = table_next(words, word));) {
    posting *added = GYRE_NEW(posting);
    added->count = word->count;
    GYRE_STORE(added->next_in_file, GYRE_LOAD(file->postings));
    link_posting(added, word->text);
    GYRE_STORE(file->postings, added);
  }
}

// A dropped posting lets go of the rest of its file. Otherwise one that a query still held would
// keep them all, and through their `next` fields, whatever was dropped after them.
void index_drop(source_file *file) {
  for (posting *first; (first = GYRE_LOAD(file->postings));) {
    GYRE_STORE(file->postings, GYRE_LOAD(first->next_in_file));
    GYRE_STORE(first->next_in_file, nullptr);
    unlink_posting(first);
  }
}

static usage usage_of(const term *word) {
  usage total = {.word = word->text};
  for (posting *at = GYRE_LOAD(word->postings); at; at = GYRE_LOAD(at->next)) {
    total.occurrences += at->count;
    total.files++;
  }
  return total;
}

usage index_query(const char *word) {
  struct shard *shard = lock_shard_of(word);
  term *found = table_find(GYRE_LOAD(shard->terms), word);
  pthread_mutex_unlock(&shard->lock);
  return found ? usage_of(found) : (usage){.word = word};
}

static bool ranks_before(usage a, usage b) {
  return a.occurrences != b.occurrences ? a.occurrences > b.occurrences
                                        : strcmp(a.word, b.word) < 0;
}

size_t index_rank(usage *commonest, size_t room) {
  size_t seen = 0;
  for (size_t i = 0; i < SHARD_COUNT; i++) {
    const table *terms = GYRE_LOAD(shards[i].terms);
    for (term *word = nullptr; (word = table_next(terms, word)); seen++) {
      usage next = usage_of(word);
      size_t place = seen < room ? seen : room;
      for (; place && ranks_before(next, commonest[place - 1]); place--) {
        if (place < room) commonest[place] = commonest[place - 1];
      }
      if (place < room) commonest[place] = next;
    }
  }
  return seen;
}
